/** Unity Catalog's REST API, for what the system tables do not have. */
import { z } from 'zod';
import { checkedAs } from '@/lib/model/json';
import {
  catalog,
  connection,
  externalObject,
  listedRelationship,
  type Catalog,
  type Connection,
  type ExternalObject,
  type Relationship,
} from '@/lib/sources/external-lineage/format';
import { RestError, type RestGet } from '@/lib/store/databricks/rest';
import { pagesOf } from './pages';

const TRACKING = '/api/2.0/lineage-tracking';
const UNITY_CATALOG = '/api/2.1/unity-catalog';
const LARGEST_PAGE = { page_size: '1000' };
/** Zero asks for pages of the server's size. */
const PAGED = { max_results: '0' };

export const EXTERNAL_LINEAGE_REMEDY =
  "Give the sync's identity BROWSE on the external metadata objects, or set HEADWATER_EXTERNAL_LINEAGE=off.";
export const FEDERATION_REMEDY =
  "Give the sync's identity USE CATALOG on the foreign catalogs and USE CONNECTION on their connections, or set HEADWATER_FEDERATION=off.";

export class CatalogApi {
  constructor(
    private readonly get: RestGet,
    private readonly signal: AbortSignal | undefined,
  ) {}

  objects({ mayBeAbsent = true } = {}): Promise<ExternalObject[]> {
    return this.list(`${TRACKING}/external-metadata`, LARGEST_PAGE, 'external_metadata', externalObject, {
      mayBeAbsent,
    });
  }

  /** With what is said of the objects at their other ends, which the caller may not be able to list. */
  async relationships(
    object: string,
    direction: 'UPSTREAM' | 'DOWNSTREAM',
  ): Promise<{ relationships: Relationship[]; others: ExternalObject[] }> {
    const query = {
      'object_info.external_metadata.name': object,
      lineage_direction: direction,
      ...LARGEST_PAGE,
    };
    const entries = await this.list(
      `${TRACKING}/external-lineage`,
      query,
      'external_lineage_relationships',
      listedRelationship,
    );
    return {
      relationships: entries.flatMap((each) => each.external_lineage_info ?? []),
      others: entries.flatMap((each) => each.external_metadata_info ?? []),
    };
  }

  async foreignCatalogs(): Promise<Catalog[]> {
    const all = await this.list(
      `${UNITY_CATALOG}/catalogs`,
      { ...PAGED, include_browse: 'true' },
      'catalogs',
      catalog,
      { mayBeAbsent: true },
    );
    return all.filter(({ connection_name }) => connection_name);
  }

  connections(): Promise<Connection[]> {
    return this.list(`${UNITY_CATALOG}/connections`, PAGED, 'connections', connection);
  }

  /** With `mayBeAbsent`, a list that the workspace does not offer is empty. */
  private async list<Item>(
    path: string,
    query: Record<string, string>,
    key: string,
    item: z.ZodType<Item>,
    { mayBeAbsent = false } = {},
  ): Promise<Item[]> {
    const pages: Item[][] = [];
    try {
      for await (const page of pagesOf(this.get, path, query, this.signal))
        pages.push(checkedAs(z.array(item), page[key] ?? [], `its list of ${key} is not as documented`));
    } catch (error) {
      if (!(mayBeAbsent && pages.length === 0 && error instanceof RestError && error.isAbsent)) throw error;
    }
    return pages.flat();
  }
}
