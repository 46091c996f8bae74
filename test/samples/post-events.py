"""Posts one run with OpenLineage's own client. Arguments: the server, a token, and `gzip` or `plain`."""

import sys
from datetime import datetime, timezone

from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import InputDataset, Job, OutputDataset, Run, RunEvent, RunState
from openlineage.client.facet_v2 import column_lineage_dataset as columns
from openlineage.client.uuid import generate_new_uuid

url, token, compression = sys.argv[1:]
transport = {"type": "http", "url": url, "auth": {"type": "api_key", "apiKey": token}}
if compression == "gzip":
    transport["compression"] = "gzip"
client = OpenLineageClient(config={"transport": transport})

source = {"namespace": "postgres://db:5432", "name": "shop.public.orders"}
lineage = columns.ColumnLineageDatasetFacet(
    fields={"total": columns.Fields(inputFields=[columns.InputField(**source, field="amount")])}
)
target = OutputDataset("unitycatalog://example.com", f"main.raw.{compression}", facets={"columnLineage": lineage})
run = Run(str(generate_new_uuid()))
for state, datasets in [
    (RunState.START, {"inputs": [InputDataset(**source)]}),
    (RunState.COMPLETE, {"outputs": [target]}),
]:
    now = datetime.now(timezone.utc).isoformat()
    client.emit(RunEvent(eventType=state, eventTime=now, run=run, job=Job("airflow", compression), **datasets))
