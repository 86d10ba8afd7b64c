import { empty } from './parts.js';

export const batches = {
  filters: false,
  load: async () => ({}),
  draw: () => empty('batches', 'Batches'),
};
