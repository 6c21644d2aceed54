package io.elysion.realtime.command.codesync;

import io.elysion.realtime.command.session.CloseReason;
import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.command.session.Socket;
import io.elysion.realtime.command.session.Verdict;

/** Applies a socket's {@link Traffic} limits to the messages between it and its board. */
record MeteredSocket(Socket socket, Traffic traffic) implements Socket {
    @Override
    public void send(byte[] frame) {
        traffic.sent(frame);
        socket.send(frame);
    }

    @Override
    public void flush() {
        socket.flush();
    }

    @Override
    public void close(CloseReason reason) {
        socket.close(reason);
    }

    Session meter(Session session) {
        return new Session() {
            @Override
            public void receive(byte[] message, Runnable handled) {
                switch (traffic.received(message)) {
                    case Verdict.Accept accept -> session.receive(message, handled);
                    case Verdict.Drop drop -> handled.run();
                    case Verdict.Defer defer -> handled.run();
                    case Verdict.Close close -> {
                        socket.close(close.reason());
                        handled.run();
                    }
                }
            }

            @Override
            public void tooLarge(Runnable close) {
                session.tooLarge(close);
            }

            @Override
            public void leave() {
                session.leave();
            }
        };
    }
}
