export { DatasetPage as default } from '@/components/details/dataset-page';
