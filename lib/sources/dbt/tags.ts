/** The many places where a project can tag a model or column. */
import { z } from 'zod';
import { marksPersonalData, type Tag } from '@/lib/model/tags';
import { namesSecret, withoutSecrets } from '@/lib/sources/sql/secrets';

const MAX_TAG_LENGTH = 1000;

const settings = z.record(z.string(), z.unknown()).nullish();

export const tagPlaces = z.object({
  tags: z.union([z.string(), z.array(z.string())]).nullish(),
  meta: settings,
  source_meta: settings,
  databricks_tags: settings,
});
type TagPlaces = z.infer<typeof tagPlaces>;

const isScalar = (value: unknown): boolean => typeof value !== 'object';

/** Of nested settings only what marks personal data is a tag, under its own key. */
function tagsOfSettings(settings: object, isNested = false): Tag[] {
  return Object.entries(settings).flatMap(([name, value]: [string, unknown]): Tag[] => {
    if (value === null || namesSecret(name)) return [];
    const list: unknown[] = [value].flat();
    if (list.length === 0) return [];
    if (list.every(isScalar)) {
      const tag = { name, value: list.join(',') };
      return !isNested || marksPersonalData(tag) ? [tag] : [];
    }
    const inner = tagsOfSettings(value as object, true);
    // As in `pii: { category: email }`.
    return inner.length === 0 && marksPersonalData({ name, value: null }) && !saysNo(value as object)
      ? [{ name, value: null }]
      : inner;
  });
}

const saysNo = (settings: object): boolean => Object.values(settings).every((value) => !value);

/** A plain tag has no value, so people write `pii:email` or `tier=1`. */
function tagOfText(text: string): Tag {
  const [name, value = null] = text.split(/[:=](.*)/s);
  return { name, value };
}

export function tagsIn(...places: (TagPlaces | null | undefined)[]): Tag[] {
  const all = places.flatMap((place) => [
    ...[place?.tags ?? []].flat().map(tagOfText),
    ...[place?.source_meta, place?.meta, place?.databricks_tags].flatMap((each) =>
      tagsOfSettings(each ?? {}),
    ),
  ]);
  const kept = (text: string): string => withoutSecrets(text.trim().slice(0, MAX_TAG_LENGTH));
  const tags = all
    .map(({ name, value }) => ({ name: kept(name), value: value ? kept(value) : null }))
    .filter(({ name }) => name !== '');
  return [...new Map(tags.map((tag) => [JSON.stringify(tag), tag])).values()];
}
