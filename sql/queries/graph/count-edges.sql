SELECT count(*) AS edges FROM edge WHERE @is_new;
