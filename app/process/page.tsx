export { ProcessPage as default } from '@/components/details/process-page';
