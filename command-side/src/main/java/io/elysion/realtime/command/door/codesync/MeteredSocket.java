package io.elysion.realtime.command.door.codesync;

import io.elysion.realtime.command.door.CloseReason;
import io.elysion.realtime.command.door.Socket;
import io.elysion.realtime.command.door.Verdict;
import io.elysion.realtime.command.door.Visit;

/** Puts a socket's {@link Traffic} limits between it and its board. */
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

    Visit meter(Visit visit, Runnable onLeave) {
        return new Visit() {
            @Override
            public void receive(byte[] message, Runnable handled) {
                switch (traffic.received(message)) {
                    case Verdict.Accept accept -> visit.receive(message, handled);
                    case Verdict.Drop drop -> handled.run();
                    case Verdict.Close close -> {
                        socket.close(close.reason());
                        handled.run();
                    }
                }
            }

            @Override
            public void tooLarge(Runnable close) {
                visit.tooLarge(close);
            }

            @Override
            public void leave() {
                visit.leave();
                onLeave.run();
            }
        };
    }
}
