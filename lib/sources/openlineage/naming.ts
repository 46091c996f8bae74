/** From OpenLineage's namespace and name to ours. A name depends on nothing else in its event. */
import { LRUCache } from 'lru-cache';
import { roleOf } from '@/lib/model/kinds';
import {
  foldCase,
  impliedKind,
  isCatalogName,
  isContainer,
  isDatasetName,
  isPath,
  nodeSpelling,
  splitParts,
} from '@/lib/model/names';

export interface Identifier {
  namespace: string;
  name: string;
}

interface Namespace {
  /** In lower case; empty where the namespace does not start with one. */
  scheme: string;
  /** The host and any path, without credentials or outer slashes. */
  address: string;
}

const SCHEME = /^(?:jdbc:)?([a-z][a-z0-9+._-]*)(?::|$)/i;
/** A user, then a colon that starts no port. It goes first, since a password may hold any separator. */
const PASSWORD = /^((?:[\w+.:-]+:\/\/|\/\/)?[^/?;@:[]*):(?!\/\/|\d+(?:[/?;]|$))[^@]*@/;
const PARAMETERS = /[?;][\w .-]+=.*/s;
const PATH_PARAMETERS = /\?[\w.-]+=.*/s;
/** Some producers put the whole URI in the name. */
const WHOLE_URI = /^((?:jdbc:)?[a-z][a-z0-9+._-]*:\/\/[^/]*)(.*)$/is;
const CATALOG_SCHEME = /^(?:unity[-_]?catalog|databricks|hive)$/;
const DATABRICKS_HOST = /^[^/]*\.(?:databricks\.com|azuredatabricks\.net)(?:[:/]|$)/i;
/** Azure puts the container where other schemes put the user. */
const CONTAINER_SCHEME = /^(?:abfs|wasb)s?$/;

const segments = (path: string): string[] => path.split('/').filter((segment) => segment !== '');
const isStorage = (scheme: string): boolean => isPath(`${scheme}:`);
const withoutSecrets = (uri: string): string => uri.replace(PASSWORD, '$1@').replace(PARAMETERS, '');
const uriIn = (name: string): string => (isPath(name) ? name.replace(PASSWORD, '$1@') : withoutSecrets(name));

function readNamespace(text: string): Namespace {
  const [prefix = '', spelledScheme = ''] = SCHEME.exec(text) ?? [];
  const scheme = spelledScheme.toLowerCase();
  const rest = withoutSecrets(text.slice(prefix.length));
  const hostStart = rest.lastIndexOf('@') + 1;
  const container = hostStart > 0 && CONTAINER_SCHEME.test(scheme) ? `${rest.split('@')[0]}@` : '';
  return { scheme, address: segments(container + rest.slice(hostStart)).join('/') };
}

function catalogName(name: string): string | undefined {
  return isCatalogName(name) && splitParts(name)?.length === 3 ? nodeSpelling(name) : undefined;
}

function pathName({ scheme, address }: Namespace, name: string): string {
  const path = segments(name.replace(PATH_PARAMETERS, '')).join('/');
  if (scheme === 'dbfs' && (address === '' || path.startsWith('Volumes/'))) return `dbfs:/${path}`;
  // Without an address, a file system has a root, while an object store's name starts with its bucket.
  const rooted = address !== '' || scheme === 'file' || scheme === 'hdfs';
  return rooted ? `${scheme}://${address}/${path}` : `${scheme}://${path}`;
}

function outsideName({ scheme, address }: Namespace, name: string): string {
  const uri = `${scheme}://${address}/${name.replace(/^\/+/, '')}`;
  if (scheme !== '' && roleOf(impliedKind(uri)) === 'dataset') return uri;
  // A namespace such as `my warehouse` cannot be a scheme, and `pipeline` would make it a process.
  return outsideName({ scheme: 'dataset', address: segments(`${scheme}/${address}`).join('-') }, name);
}

/** An export puts here, the names that no other namespace would give back. */
const OWN_NAMESPACE = 'headwater://names';

function ownName(encoded: string): string | undefined {
  const name = nodeSpelling(
    encoded.replace(/%u([\dA-F]{4})/g, (_, code) => String.fromCharCode(parseInt(code, 16))),
  );
  return isDatasetName(name) && !isContainer(name) ? name : undefined;
}

function readName({ namespace, name }: Identifier): string {
  const own = namespace === OWN_NAMESPACE && ownName(name);
  if (own) return own;
  const whole = WHOLE_URI.exec(uriIn(name));
  const [system, rest] = whole ? [readNamespace(whole[1]), whole[2]] : [readNamespace(namespace), name];
  if (isStorage(system.scheme)) return nodeSpelling(pathName(system, rest));
  const inCatalog = CATALOG_SCHEME.test(system.scheme) || DATABRICKS_HOST.test(system.address);
  return (inCatalog ? catalogName(rest) : undefined) ?? nodeSpelling(outsideName(system, rest));
}

/** An event names each of its datasets once for every column. */
const names = new LRUCache<string, string>({
  maxSize: 2 ** 22,
  sizeCalculation: (name, key) => name.length + key.length,
});

export function datasetName(identifier: Identifier): string {
  const key = `${identifier.namespace.length} ${identifier.namespace}${identifier.name}`;
  let name = names.get(key);
  if (name === undefined) names.set(key, (name = readName(identifier)));
  return name;
}

/** The reverse of `datasetName`. `catalog` is the namespace of the home metastore's tables. */
export function identifierOf(dataset: string, catalog: string): Identifier {
  const [, namespace, path] = /^([^:/]+:\/\/[^/]*)\/?(.*)$/s.exec(dataset) ?? [];
  const candidates: Identifier[] = [
    { namespace: catalog, name: dataset },
    { namespace: 'file', name: `/${path}` },
    { namespace: 'dbfs', name: dataset.replace(/^dbfs:/, '') },
    { namespace: namespace ?? '', name: path || '/' },
  ];
  const isRead = (each: Identifier): boolean =>
    each.namespace === each.namespace.trim() && each.name === each.name.trim() && readName(each) === dataset;
  const fitting = isCatalogName(dataset) ? candidates.slice(0, 1) : candidates.slice(1);
  return fitting.find(isRead) ?? { namespace: OWN_NAMESPACE, name: encoded(dataset) };
}

/** A reader trims a name. */
const encoded = (name: string): string =>
  name.replace(
    /^\s|\s$|%(?=u)/g,
    (mark) => `%u${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`,
  );

/** Spark gives a table's symlink the namespace of its metastore, or else of the folder that holds it. */
export function symlinkName(symlink: Identifier, type: string): string {
  const { scheme, address } = readNamespace(symlink.namespace);
  const inFolder = isStorage(scheme) || isPath(symlink.namespace);
  if (foldCase(type) !== 'table' || !inFolder) return datasetName(symlink);
  const warehouse = segments(`${scheme}/${address.replace('@', '/')}`).join('-');
  return datasetName({ namespace: `hive://${warehouse}`, name: symlink.name });
}

export function processName({ namespace, name }: Identifier): string {
  const system = namespace.includes('://') ? readNamespace(namespace).address : namespace;
  return nodeSpelling(`openlineage://${segments(system).join('-')}/${name}`);
}

function namespaceWithoutSecrets(text: string): string {
  if (!/[@?;]/.test(text)) return text;
  const { scheme, address } = readNamespace(text);
  return scheme ? `${scheme}://${address}` : address;
}

/** Still in OpenLineage's terms, for an event that is kept unread. */
export function datasetWithoutSecrets({ namespace, name }: Identifier): Identifier {
  const whole = WHOLE_URI.exec(uriIn(name));
  const rest = whole ? namespaceWithoutSecrets(whole[1]) + whole[2] : name;
  return { namespace: namespaceWithoutSecrets(namespace), name: rest.replace(PATH_PARAMETERS, '') };
}

export function jobWithoutSecrets({ namespace, name }: Identifier): Identifier {
  return { namespace: namespace.includes('://') ? namespaceWithoutSecrets(namespace) : namespace, name };
}
