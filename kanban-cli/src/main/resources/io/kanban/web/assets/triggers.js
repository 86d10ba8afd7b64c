import { empty } from './parts.js';

export const triggers = {
  filters: false,
  load: async () => ({}),
  draw: () => empty('triggers', 'Triggers'),
};
