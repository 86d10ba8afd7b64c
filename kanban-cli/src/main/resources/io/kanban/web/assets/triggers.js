// The view of schedules and hooks: their lists, or one of them.

import { h } from './dom.js';
import { hookList, hookScreen, loadHook, loadHooks } from './hooks.js';
import { loadSchedule, loadSchedules, scheduleList, scheduleScreen } from './schedules.js';
import { state } from './state.js';

export const triggers = {
  filters: false,
  screen: () => JSON.stringify([state.route.schedule, state.route.hook]),

  async load() {
    const { schedule, hook } = state.route;
    if (schedule) return loadSchedule(schedule);
    if (hook) return loadHook(hook);
    const [schedules, hooks] = await Promise.all([loadSchedules(), loadHooks()]);
    return { schedules, hooks };
  },

  draw(data) {
    const { schedules, hooks } = data;
    const content = data.schedule ? scheduleScreen(data) : data.hook ? hookScreen(data) : [scheduleList(schedules), hookList(hooks)];
    const inUse = !schedules || schedules.length + hooks.length > 0;
    return h('div.sheet.wide.triggers', null, inUse && unattended(), content);
  },
};

function unattended() {
  const { dispatchers, workers } = state.overview.stats;
  return dispatchers.length === 0 && workers.every((worker) => worker.problem) && h(
    'p.notice',
    { 'data-tone': 'blocked' },
    'No dispatcher or library worker is running. Until one is, no schedule fires and no hook delivers.',
  );
}
