import { stitches } from './history';
import { looseEnds } from './loose-ends';
import { matches } from './matches';

export const STITCHING_ANSWERS = { 'loose-ends': looseEnds, matches, stitches };
