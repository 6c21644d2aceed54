package io.elysion.realtime.shared.log;

/** All ports of one log, for the wiring to hand out. */
public record LogPorts(
        BoardLog entries,
        Leases leases,
        LogLifecycle lifecycle,
        SaveQueue saveQueue,
        ParkedStates parked,
        PresenceStore presence,
        Subscriptions subscriptions) {}
