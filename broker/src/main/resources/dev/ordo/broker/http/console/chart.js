// A chart over time, with its lines' values above it: the newest, or those under the pointer.

import {el} from './dom.js';
import {colour} from './theme.js';
import uPlot from './uplot.js';

const HEIGHT = 150;
const FONT = '11px system-ui, sans-serif';
const LEAST_SECONDS_SHOWN = 60;

/** `lines` maps a field of the points to its label. `steps`, if given, are the distances allowed between grid lines. */
export function chart({title, format, steps, lines}, signal) {
  const fields = Object.keys(lines);
  const readings = fields.map(() => el('strong', {}, '–'));
  const canvas = el('div', {class: 'plot', 'aria-hidden': 'true'});
  const element = el('figure', {class: 'card'},
    el('figcaption', {}, title),
    el('div', {class: 'readings'},
      fields.map((name, i) => el('span', {class: `line-${i}`}, readings[i], ' ', lines[name]))),
    canvas);

  function showReadings({data, cursor}) {
    readings.forEach((reading, i) => {
      const value = data[i + 1].at(cursor.idx ?? -1) ?? null;
      reading.textContent = value === null ? '–' : format(value);
    });
  }

  const plot = new uPlot(
    {...look(fields, format, steps), hooks: {setData: [showReadings], setCursor: [showReadings]}},
    [[], ...fields.map(() => [])],
    canvas);
  const resizes = new ResizeObserver(() => plot.setSize({width: canvas.clientWidth, height: HEIGHT}));
  resizes.observe(canvas);
  addEventListener('themechange', () => plot.redraw(), {signal});
  signal.addEventListener('abort', () => {
    resizes.disconnect();
    plot.destroy();
  });

  const draw = points => plot.setData(['seconds', ...fields].map(name => points.map(point => point[name] ?? null)));
  return {element, draw};
}

function look(fields, format, steps) {
  const axis = {font: FONT, stroke: () => colour('quiet'), ticks: {show: false}};
  const grid = {stroke: () => colour('rule'), width: 1};
  const clock = seconds => new Date(seconds * 1000).toISOString().slice(11, 19);
  return {
    width: 300,
    height: HEIGHT,
    padding: [8, 24, 0, 0],
    legend: {show: false},
    cursor: {y: false, drag: {x: false}},
    scales: {
      x: {range: (plot, first, last) => [Math.min(first, last - LEAST_SECONDS_SHOWN), plot.data[0].at(-1) ?? last]},
      y: {range: (plot, least, most) => [0, most > 0 ? most * 1.15 : 4]},
    },
    axes: [
      {...axis, size: 24, space: 80, grid: {show: false}, values: (plot, ticks) => ticks.map(clock)},
      {...axis, size: 68, grid, incrs: steps, values: (plot, ticks) => ticks.map(format)},
    ],
    series: [{}, ...fields.map((name, i) => ({
      stroke: () => colour(`line-${i}`),
      width: 2,
      dash: i === 0 ? [] : [6, 4],
      points: {size: 3, show: false, filter: lonePoints},
    }))],
  };
}

/** A point with no neighbour has no line to show it. */
function lonePoints(plot, line) {
  const values = plot.data[line];
  const isKnown = i => (values[i] ?? null) !== null;
  return [...values.keys()].filter(i => isKnown(i) && !isKnown(i - 1) && !isKnown(i + 1));
}
