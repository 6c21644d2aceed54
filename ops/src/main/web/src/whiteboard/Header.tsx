import { Anchor, Badge, Flex, Group, Paper, Text } from '@mantine/core';
import { ThemeSwitch } from '../ThemeSwitch';
import type { Status } from './client';

const LABELS: Record<Status, [string, string]> = {
  connecting: ['Connecting', 'gray'],
  offline: ['Offline', 'orange'],
  denied: ['No access', 'red'],
  pending: ['Saving', 'blue'],
  saved: ['Saved', 'teal'],
  error: ['Not saved', 'red'],
};

export function Header({ board, user, status }: { board: string; user: string; status: Status }) {
  const [label, color] = LABELS[status];
  return (
    <Paper component="header" radius={0} px="md" py={6}>
      <Flex direction={{ base: 'column', sm: 'row' }} columnGap="md">
        <Group wrap="nowrap" flex={{ sm: 1 }} miw={0}>
          <Text component="h1" fw={600} title={board} truncate>
            {board}
          </Text>
          <Badge role="status" variant="light" color={color} tt="none" flex="none">
            {label}
          </Badge>
          <Text size="sm" c="dimmed" flex={1} ta="right" truncate>
            You are {user}
          </Text>
        </Group>
        <Group wrap="nowrap" justify="space-between">
          <Anchor
            size="sm"
            flex="none"
            target="_blank"
            href={`/whiteboard?${new URLSearchParams({ board })}`}
          >
            Open as someone else
          </Anchor>
          <Anchor
            size="sm"
            flex="none"
            target="_blank"
            href={`/board?${new URLSearchParams({ board: `yjs/${board}` })}`}
          >
            Timeline
          </Anchor>
          <ThemeSwitch />
        </Group>
      </Flex>
    </Paper>
  );
}
