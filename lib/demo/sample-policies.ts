import { DAY, formatDate, type Instant } from '@/lib/model/time';

/** A policy file that the sample's leak violates, with one exception that holds and one that has expired. */
export function samplePolicies(now: Instant): string {
  const inDays = (days: number): string => formatDate(now + days * DAY);
  return `policies:
  - name: raw-email
    description: Raw email addresses stay in the catalogs that collect them.
    classes: email_address
    raw_only: true
    allowed:
      places: [crm, billing, shared]
    exceptions:
      - place: model://2002/lead-scorer
        reason: The model is being retrained without addresses.
        expires: ${inDays(45)}

  - name: no-sharing
    description: No personal data in a dashboard or at an outside path, even hashed.
    forbidden:
      kinds: [dashboard, path]
    exceptions:
      - place: s3://example-partner-share
        reason: The co-host's agreement covered the first webinar only.
        expires: ${inDays(-2)}
`;
}
