import type { NextConfig } from 'next';

/** Build-time settings only: the app ships built, without this file. */
const config: NextConfig = {
  distDir: process.env.HEADWATER_NEXT_DIST ?? '.next',
  typescript: {
    // `npm run typecheck` covers the app with the rest.
    ignoreBuildErrors: true,
    // Next rewrites the file that it is given, unless that extends another.
    tsconfigPath: 'tsconfig.next.json',
  },
  agentRules: false,
  devIndicators: false,
  experimental: { agentUpgrade: false },
};

export default config;
