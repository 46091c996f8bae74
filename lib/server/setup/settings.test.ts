import { expect, test } from 'vitest';
import { readSettings } from './settings';

test("instances without a secret of their own share the service principal's", () => {
  const [HEADWATER_SECRET, DATABRICKS_CLIENT_SECRET] = ['a'.repeat(32), 'b'];
  expect(readSettings({ DATABRICKS_CLIENT_SECRET }, undefined).secret).toBe(DATABRICKS_CLIENT_SECRET);
  expect(readSettings({ DATABRICKS_CLIENT_SECRET, HEADWATER_SECRET }, undefined).secret).toBe(
    HEADWATER_SECRET,
  );
});
