/** Stands in for Unity Catalog's APIs of external lineage, catalogs and connections. */
import type { RequestListener } from 'node:http';
import type { Relationship } from '@/lib/sources/external-lineage/format';

export interface Metastore {
  external_metadata?: { name: string; [field: string]: unknown }[];
  relationships?: Relationship[];
  catalogs?: object[];
  connections?: object[];
}

const PAGE = 2;

export const isCatalogPath = (url = '') =>
  /^\/api\/2\.\d\/(?:lineage-tracking\/external-\w+|unity-catalog\/(?:catalogs|connections))\?/.test(url);

/** As on Databricks, an empty list has no key. */
export function catalogApi(state: Metastore): RequestListener {
  return (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url!, 'https://127.0.0.1');
    const side = query.get('lineage_direction') === 'UPSTREAM' ? 'target' : 'source';
    const lists: Record<string, unknown[] | undefined> = {
      ...state,
      external_lineage_relationships: state.relationships
        ?.filter(
          (each) => each[side].external_metadata?.name === query.get('object_info.external_metadata.name'),
        )
        .map((external_lineage_info) => ({ external_lineage_info })),
    };
    const key = pathname
      .split('/')
      .at(-1)!
      .replace('-', '_')
      .replace(/lineage$/, '$&_relationships');
    const [all, start] = [lists[key] ?? [], Number(query.get('page_token'))];
    const next_page_token = start + PAGE < all.length ? `${start + PAGE}` : undefined;
    response.end(
      JSON.stringify(all.length > 0 ? { [key]: all.slice(start, start + PAGE), next_page_token } : {}),
    );
  };
}
