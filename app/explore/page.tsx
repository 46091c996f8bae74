export { ExplorePage as default } from '@/components/explorer/explore-page';
