import { Anchor, Paper, Stack, Text, Title } from '@mantine/core';
import { Link } from 'wouter';

export const NotFound = () => (
  <Paper maw={440} mx="auto" mt={80} p="xl">
    <Stack>
      <Title order={1} size="h3">
        No such page
      </Title>
      <Text size="sm">The console has nothing at this address.</Text>
      <Anchor component={Link} href="/" size="sm">
        Go to the fleet
      </Anchor>
    </Stack>
  </Paper>
);
