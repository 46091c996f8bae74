/** An archive from `istool`: one XMI file for each asset. Its elements are turned into the records of a `.dsx`. */
import { capitalised } from '@/lib/model/wording';
import { decoded } from '@/lib/sources/files/text';
import { inFile } from '@/lib/sources/files/walk';
import { childrenNamed, descendantsOf, readXml, type XmlElement } from '@/lib/sources/files/xml';
import { zipEntries } from '@/lib/sources/files/zip';
import { unescaped, type Asset, type DsRecord, type Fields } from './records';

export const ISX_MANIFEST = 'META-INF/IS-MANIFEST.MF';

const KINDS = new Map<string, Asset['kind']>([
  ['pjb', 'job'],
  ['sjb', 'job'],
  ['qjb', 'sequence'],
  ['psc', 'container'],
  ['ssc', 'container'],
  ['pst', 'parameters'],
]);
const PARAMETER_TYPES = new Map([
  ['Encrypted', '1'],
  ['Parameterset', '13'],
]);
const UNUSED = /^(?:linkPoints|referencesToLinkPoints|assetDataDescriptors|has_DSDesignView)$/;

type Attributes = XmlElement['attributes'];

function fieldsOf(given: Attributes): Fields {
  const fields: Fields = new Map();
  for (const [name, value] of Object.entries(given)) if (value) fields.set(name, unescaped(value));
  return fields;
}

/** An attribute is named as its field, but for the first letter. */
function withCapitals(attributes: Attributes): Attributes {
  return Object.fromEntries(Object.entries(attributes).map(([name, value]) => [capitalised(name), value]));
}

function childAttributes(element: XmlElement, name: string): Attributes {
  return childrenNamed(element, name)[0]?.attributes ?? {};
}

function propertiesOf(element: XmlElement, isWanted: (attributes: Attributes) => boolean): Fields[] {
  return childrenNamed(element, 'has_ParameterVal').flatMap(({ attributes }) =>
    isWanted(attributes)
      ? fieldsOf({ Name: attributes.parameterName, Value: attributes.valueExpression })
      : [],
  );
}

/** Columns may be packed into three lists on their link. */
function packedColumns({ attributes }: XmlElement): Fields[] {
  const [names, sources, traits] = [
    attributes.dSFlowVarNames,
    attributes.dSFlowVarSourceColumnIDs,
    attributes.dSFlowVarProps,
  ].map((list = '') => list.split('\x1d').slice(1, -1));
  return names.map((Name, place) => {
    const own = traits[place]?.split('\x1e') ?? [];
    const trait = (key: string): string | undefined =>
      own.find((each) => each.startsWith(`${key}=`))?.slice(key.length + 1);
    return fieldsOf({
      Name,
      Derivation: trait('>e'),
      KeyExpression: trait('<e'),
      SourceColumn: sources[place]?.split('\x1e')[0],
      KeyPosition: trait('K') === 'true' ? '1' : '',
      Group: trait('G'),
    });
  });
}

function columnsOf(owner: XmlElement, qualified: Map<string | undefined, string>): Fields[] {
  const listed = childrenNamed(owner, 'contains_FlowVariable').map((column) => {
    const { name, sourceColumnID, hasSource_FlowVariable: sources = '', isKey, group } = column.attributes;
    const key = childAttributes(column, 'hasLookup_Derivation').expression;
    // The source of a lookup's key is what it is compared with.
    const copied = key
      ? ''
      : sources
          .split(' ')
          .map((id) => qualified.get(id))
          .join(';');
    return fieldsOf({
      Name: name,
      Derivation: childAttributes(column, 'hasValue_Derivation').expression,
      KeyExpression: key,
      SourceColumn: sourceColumnID || copied,
      KeyPosition: isKey === 'true' ? '1' : '',
      Group: group,
    });
  });
  return [...packedColumns(owner), ...listed];
}

function recordsOf(root: XmlElement): DsRecord[] {
  const elements = [...descendantsOf(root)];
  const links = new Map<string | undefined, XmlElement>();
  const qualified = new Map<string | undefined, string>();
  for (const link of elements.filter(({ attributes }) => attributes['xsi:type']?.endsWith('DSLinkSDO'))) {
    links.set(link.attributes.from_OutputPin, link).set(link.attributes.to_InputPin, link);
    for (const { attributes } of childrenNamed(link, 'contains_FlowVariable'))
      qualified.set(attributes['xmi:id'], `${link.attributes.name}.${attributes.name}`);
  }

  const recordOf = (
    element: XmlElement,
    more: Attributes,
    collections: Record<string, Fields[]>,
  ): DsRecord => ({
    fields: fieldsOf({
      ...withCapitals(element.attributes),
      Identifier: element.attributes.internalID,
      ...more,
    }),
    collections: new Map(Object.entries(collections)),
  });
  const pinRecord = (pin: XmlElement): DsRecord => {
    const link = links.get(pin.attributes['xmi:id']) ?? pin;
    const isOutput = pin.name === 'has_OutputPin';
    const more = {
      OLEType: `C${pin.attributes.pinType}`,
      Name: link.attributes.name,
      Constraint: childAttributes(link, 'has_FilterConstraint').filterExpression,
    };
    return recordOf(pin, more, {
      Properties: propertiesOf(link, ({ usage }) => usage === (isOutput ? 'Out' : 'In')),
      Columns: isOutput ? columnsOf(link, qualified) : [],
      MetaBag: Array.from(descendantsOf(pin), ({ attributes }) => fieldsOf(withCapitals(attributes))),
    });
  };
  const stageRecord = (stage: XmlElement): DsRecord =>
    recordOf(
      stage,
      { OLEType: `C${stage.attributes.stageTypeClassName ?? 'ContainerView'}` },
      {
        Properties: propertiesOf(stage, ({ paramType }) => !paramType),
        ParameterValues: propertiesOf(stage, ({ paramType }) => paramType === 'Supplied'),
        StageVars: columnsOf(stage, qualified),
      },
    );
  const Parameters = childrenNamed(root, 'has_ParameterDef').map(({ attributes }) => {
    const { name, defaultValue, extendedType = '' } = attributes;
    return fieldsOf({ Name: name, Default: defaultValue, ParamType: PARAMETER_TYPES.get(extendedType) });
  });
  return [
    recordOf(root, { Identifier: 'ROOT' }, { Parameters }),
    ...elements.flatMap((element) => {
      if (element.name === 'has_InputPin' || element.name === 'has_OutputPin') return pinRecord(element);
      const { stageTypeClassName, inputPins, outputPins } = element.attributes;
      return stageTypeClassName || inputPins || outputPins ? stageRecord(element) : [];
    }),
  ];
}

export async function* assetsInIsx(path: string): AsyncGenerator<Asset> {
  for await (const entry of zipEntries(path)) {
    const kind = KINDS.get(entry.name.slice(entry.name.lastIndexOf('.') + 1));
    if (!kind) continue;
    yield await inFile(entry.name, async (): Promise<Asset> => {
      const root = await readXml(decoded(entry.bytes()), (name) => UNUSED.test(name));
      const { name, dSNameSpace, lastModificationTimestamp = '' } = root.attributes;
      if (!name) throw new Error('its asset has no name.');
      const project = dSNameSpace?.split(':').at(-1) ?? entry.name.split('/')[1] ?? '';
      const modified = lastModificationTimestamp.slice(0, 19).replace('T', ' ').replaceAll(':', '.');
      return { kind, project, name, modified, records: () => recordsOf(root) };
    });
  }
}
