import { hash } from 'node:crypto';

/** The 52 bits of a text's hash that a number holds exactly. Stores keep these, so it must not change. */
export const numberOf = (text: string): number => parseInt(hash('sha256', text).slice(0, 13), 16);
