SELECT label FROM store_label;
