// The kinds of field in a form. `show` turns a value into what the control holds, and `read` turns that back.

import { h } from './dom.js';

const orNull = (text) => (text.trim() ? text : null);
const QUOTED = /^"(?:[^"\\]|\\.)*"$/;

/** Text that would not survive as it is goes in double quotes, with JSON's escapes. */
function quoted(text, awkward) {
  return awkward.test(text) || QUOTED.test(text) ? JSON.stringify(text) : text;
}

function unquoted(text) {
  try {
    return QUOTED.test(text) ? JSON.parse(text) : text;
  } catch {
    throw new Error(`${text} has a backslash that means nothing between double quotes; write two for one`);
  }
}

function words(text) {
  return (text.match(/\s*"(?:[^"\\]|\\.)*"\s*(?=,|$)|[^,]+/g) ?? []).map((word) => unquoted(word.trim())).filter(Boolean);
}

function variable(line) {
  const at = line.indexOf('=');
  if (at < 1) throw new Error(`the environment line '${line}' is not NAME=value`);
  return [line.slice(0, at).trim(), unquoted(line.slice(at + 1))];
}

export const TEXT = { show: (value) => value ?? '', read: orNull };
export const NAME = { ...TEXT, read: (text) => text.trim() || null };
export const LIST = { show: (value) => (value ?? []).map((word) => quoted(String(word), /[,"\r\n]|^\s|\s$/)).join(', '), read: words };
export const NUMBER = { type: 'number', show: (value) => String(value ?? ''), read: (text) => (text ? Number(text) : null) };
export const FLAG = { type: 'checkbox', show: Boolean, read: Boolean };
export const seconds = (from) => ({ ...NAME, from, show: (value) => (value == null ? '' : `${value}s`) });
export const TIME = {
  type: 'datetime-local',
  show: (time) => (time ? new Date(Date.parse(time) - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16) : ''),
  read: (text) => (text ? new Date(text).toISOString() : null),
};
export const VARIABLES = {
  show: (env) => Object.entries(env ?? {}).map(([name, value]) => `${name}=${quoted(value, /[\r\n]/)}`).join('\n'),
  // The server merges variables, so one that was deleted is sent as null.
  read: (text, record) => Object.fromEntries([
    ...Object.keys(record.env ?? {}).map((name) => [name, null]),
    ...text.split('\n').filter(orNull).map(variable),
  ]),
};

export function shownIn(field, record) {
  return field.show(record[field.from ?? field.name]);
}

/** A field is { name, label, ...KIND }, and may have from, hint, rows, wide, code, list, choices, required and autofocus. */
export function input(field, record = {}) {
  const { name, label, type, hint, list, choices, required, autofocus } = field;
  const value = shownIn(field, record);
  if (type === 'checkbox') return h('label.check', null, h('input', { name, type, checked: value }), label);
  // A one-line control would drop the line breaks.
  const rows = field.rows ?? (/[\r\n]/.test(value) ? 2 : undefined);
  const props = { name, type, rows, list, required, autofocus, placeholder: hint, autocomplete: 'off', value };
  const control = choices
    ? h('select', { name, value: value || Object.keys(choices)[0] }, Object.entries(choices).map(([each, text]) => h('option', { value: each }, text)))
    : h(rows ? 'textarea' : 'input', field.code ? { ...props, class: 'mono', spellcheck: 'false' } : props);
  return h('label.field', { class: (rows || field.wide) && 'wide' }, label, control);
}

export function inputs(fields, record) {
  return h('div.grid', null, fields.map((field) => input(field, record)));
}
