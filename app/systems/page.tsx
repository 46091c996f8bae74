export { SystemsPage as default } from '@/components/systems/systems-page';
