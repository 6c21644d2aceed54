import { Alert, Badge, Group, Paper, Progress, Stack, Text, Title } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { bytes } from './format';

export function Panel(props: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <Paper component="section" aria-label={props.title} p="md" miw={0}>
      <Group justify="space-between" mb="sm">
        <Title order={2} size="h5">
          {props.title}
        </Title>
        {props.aside}
      </Group>
      {props.children}
    </Paper>
  );
}

export function Stat(props: {
  label: string;
  value: ReactNode;
  color?: string;
  children?: ReactNode;
}) {
  return (
    <Paper component="section" aria-label={props.label} px="md" py="sm" miw={0}>
      <Stack gap={2}>
        <Text size="sm" c="dimmed">
          {props.label}
        </Text>
        <Text fz={24} lh={1.3} fw={600} c={props.color} truncate>
          {props.value}
        </Text>
        <Text component="div" size="xs" c="dimmed">
          {props.children}
        </Text>
      </Stack>
    </Paper>
  );
}

export function Trouble(props: { title: string; color?: string; children: ReactNode }) {
  return (
    <Alert color={props.color ?? 'red'} title={props.title} icon={<IconAlertTriangle />}>
      {props.children}
    </Alert>
  );
}

/** A table's cell for how something is doing, and why. */
export function Condition(props: { label: string; color: string; reason?: string | null }) {
  return (
    <>
      <Badge variant="light" color={props.color} tt="none">
        {props.label}
      </Badge>
      <Text size="xs" c="dimmed" lineClamp={2} title={props.reason ?? undefined}>
        {props.reason}
      </Text>
    </>
  );
}

export function Fullness({ used, limit }: { used: number; limit: number }) {
  const percent = (100 * used) / limit;
  return (
    <Progress
      size="sm"
      miw={60}
      flex={1}
      value={Math.min(percent, 100)}
      color={percent >= 90 ? 'red' : undefined}
      aria-label={`${bytes(used)} of ${bytes(limit)}`}
    />
  );
}

export const Empty = ({ children }: { children: ReactNode }) => (
  <Text size="sm" c="dimmed" ta="center" py="lg">
    {children}
  </Text>
);
