export { counted, formatCount } from '@/lib/model/wording';
