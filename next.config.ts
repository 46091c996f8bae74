import type { NextConfig } from 'next';

/** Build-time settings only: the app ships built, without this file. */
const config: NextConfig = {
  distDir: process.env.HEADWATER_NEXT_DIST ?? '.next',
  // `npm run typecheck` covers the app with the rest.
  typescript: { ignoreBuildErrors: true },
  agentRules: false,
  devIndicators: false,
  experimental: { agentUpgrade: false },
};

export default config;
