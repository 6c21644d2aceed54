package io.elysion.realtime.ops.inspect;

/** How much a description says. */
public enum Detail {
    /** Only what the person would say. For the console, where the drawing is on screen. */
    PLAIN,
    /** Also ids, coordinates and values. For the command line, whose commands take an element's id. */
    EXACT
}
