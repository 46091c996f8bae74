SELECT id, metastore, name FROM node WHERE @is_new;
