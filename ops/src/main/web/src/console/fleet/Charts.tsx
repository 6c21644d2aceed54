import { AreaChart } from '@mantine/charts';
import { Group, SegmentedControl, SimpleGrid } from '@mantine/core';
import { useState } from 'react';
import { useLive } from '../api';
import { clock, number } from '../format';
import { Panel } from '../parts';
import type { Sample, Trend } from '../reports';

const MINUTE_MS = 60_000;
/** Samples are 2 s apart. A longer pause is an outage, and is drawn as a gap. */
const GAP_MS = 10_000;

const LAG = { unsaved: 'Edits in the log', oldest: 'Oldest (s)' };
const LOAD = { editsPerSecond: 'Edits per second', connections: 'Connections' };

const pointsOf = (samples: Sample[]) =>
  samples.flatMap((sample, i) => [
    ...(sample.at - (samples[i - 1] ?? sample).at > GAP_MS ? [{ at: sample.at - 1 }] : []),
    { ...sample, oldest: sample.oldestMs / 1000 },
  ]);

export function Charts() {
  const [minutes, setMinutes] = useState('5');
  const { data: trend } = useLive<Trend>('trend', { minutes });
  const shared = { trend, minutes: Number(minutes) };
  const spans = ['5', '15', '60'].map((value) => ({ value, label: `${value} min` }));
  const span = (
    <SegmentedControl
      size="xs"
      aria-label="Time span"
      data={spans}
      value={minutes}
      onChange={setMinutes}
    />
  );
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Chart title="Lag" color="orange" figures={LAG} {...shared} />
      <Chart title="Load" color="indigo" figures={LOAD} aside={span} {...shared} />
    </SimpleGrid>
  );
}

interface Props {
  title: string;
  color: string;
  figures: Record<string, string>;
  trend?: Trend;
  minutes: number;
  aside?: React.ReactNode;
}

function Chart({ title, color, figures, trend, minutes, aside }: Props) {
  const choices = Object.entries(figures).map(([value, label]) => ({ value, label }));
  const [figure, setFigure] = useState(choices[0]?.value ?? '');
  const now = trend?.now ?? Date.now();
  const step = (minutes / 5) * MINUTE_MS;
  const ticks = [4, 3, 2, 1, 0].map((back) => (Math.floor(now / step) - back) * step);
  return (
    <Panel
      title={title}
      aside={
        <Group gap="xs">
          <SegmentedControl
            size="xs"
            aria-label={title}
            data={choices}
            value={figure}
            onChange={setFigure}
          />
          {aside}
        </Group>
      }
    >
      <AreaChart
        h={170}
        data={pointsOf(trend?.samples ?? [])}
        dataKey="at"
        series={[{ name: figure, label: figures[figure], color: `${color}.6` }]}
        curveType="linear"
        withDots={false}
        connectNulls={false}
        valueFormatter={number}
        xAxisProps={{
          type: 'number',
          domain: [now - minutes * MINUTE_MS, now],
          allowDataOverflow: true,
          ticks,
          tickFormatter: (at) => clock(at).slice(0, 5),
        }}
        yAxisProps={{ width: 48, allowDecimals: false }}
        tooltipProps={{ labelFormatter: (at) => clock(Number(at)) }}
      />
    </Panel>
  );
}
