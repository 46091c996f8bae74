import { hash } from 'node:crypto';

/** The first hexadecimal digits of a text's hash. Stores keep these, so it must not change. */
export const shortHash = (text: string, digits: number): string => hash('sha256', text).slice(0, digits);

/** The 52 bits of it that a number holds exactly. */
export const numberOf = (text: string): number => parseInt(shortHash(text, 13), 16);
