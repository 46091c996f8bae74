/** How much a server takes at once. docs/resilience.md states these. */
import { HOUR, MINUTE } from '@/lib/model/time';
import type { LaneLimits } from './lane';

const [SECOND, MB] = [1000, 2 ** 20];

export const MAX_JSON_BYTES = 32 * MB;
/** A larger body needs room among the `largeBodies`. */
export const SMALL_BODY_BYTES = MB / 16;
/** A question that may list more than this is an export. */
export const LONGEST_PAGE = 10_000;

export const LANES = {
  // Without sign-in all readers are one caller, and each browser has up to six requests open.
  questions: { what: 'requests', each: 16, all: 64, waiting: 400, patience: 30 * SECOND, paced: true },
  // These ask nothing of a warehouse, so they do not wait behind the questions that one is holding up.
  pages: { what: 'requests for pages', each: 16, all: 64, waiting: 400, patience: 30 * SECOND, paced: true },
  exports: {
    what: 'exports and long answers',
    each: 4,
    all: 8,
    waiting: 128,
    patience: 30 * SECOND,
    paced: true,
  },
  // A push mostly waits for the batch that it shares with others.
  pushes: { what: 'pushes of events', each: 512, all: 1024, waiting: 256, patience: 30 * SECOND },
  largeBodies: {
    what: 'large bodies',
    each: 64 * MB,
    all: 96 * MB,
    waiting: 1024 * MB,
    patience: 30 * SECOND,
  },
  jobs: { what: 'imports and syncs', each: 2, all: 3, waiting: 16, patience: HOUR / 2 },
} satisfies Record<string, LaneLimits>;

export type LaneName = keyof typeof LANES;

/** A sender starts with `grace`, spends it while the server waits, and earns more, up to `longestPause`, by sending. */
export const SENDING = { grace: 10 * SECOND, longestPause: 30 * SECOND, bytesPerSecond: 16 * 1024 };

export const CONNECTIONS = {
  /** More than one caller can have in all the lanes. */
  most: 2048,
  /** Requests sent on one connection before the first is answered. */
  pipelined: 32,
  /** For a client that has stopped reading its answer. */
  stalled: 5 * MINUTE,
};

export const SERVER_TIMEOUTS = {
  headersTimeout: SENDING.grace,
  connectionsCheckingInterval: SECOND,
  requestTimeout: HOUR,
  // Longer than a load balancer keeps an idle connection, or it would send requests on one that is closing.
  keepAliveTimeout: 75 * SECOND,
};

/** After the signal to stop. Databricks Apps kills the process at 15 s. */
export const STOPPING = { interruptAt: 6 * SECOND, hangUpAt: 8 * SECOND, exitAt: 12 * SECOND };
