import { Anchor, Button, Container, Group, Image, Paper, Text } from '@mantine/core';
import { Link, Route, Switch } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import icon from '../icon.svg';
import { ThemeSwitch } from '../ThemeSwitch';
import { BoardPage } from './board/BoardPage';
import { FleetPage } from './fleet/FleetPage';
import { NotFound } from './NotFound';
import { SignIn } from './SignIn';
import { setToken, useSession } from './session';

const WIDTH = 1440;

export function App() {
  const { token, wasRefused } = useSession();
  const board = new URLSearchParams(useSearch()).get('board') ?? '';
  const signIn = <SignIn wasRefused={wasRefused} />;
  return (
    <>
      <Paper component="header" radius={0} py={8}>
        <Container size={WIDTH}>
          <Group gap="sm">
            <Anchor component={Link} href="/" c="inherit" underline="never" mr="auto">
              <Group gap="xs">
                <Image src={icon} alt="" w={26} h={26} />
                <Text fw={700}>Elysion</Text>
                <Text c="dimmed">console</Text>
              </Group>
            </Anchor>
            {token && (
              <Button
                variant="subtle"
                color="gray"
                size="compact-sm"
                onClick={() => setToken(null)}
              >
                Sign out
              </Button>
            )}
            <ThemeSwitch />
          </Group>
        </Container>
      </Paper>
      <Container component="main" size={WIDTH} py="md">
        <Switch>
          <Route path="/">{token ? <FleetPage /> : signIn}</Route>
          <Route path="/board">{token ? <BoardPage key={board} board={board} /> : signIn}</Route>
          <Route>
            <NotFound />
          </Route>
        </Switch>
      </Container>
    </>
  );
}
