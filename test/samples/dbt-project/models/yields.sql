select k.email as contact, md5(k.email) as keeper_key, sum(w.kg)::decimal(9, 2) as kg
from {{ ref('weighed') }} w join {{ ref('keepers') }} k on k.id = w.keeper_id
group by all
