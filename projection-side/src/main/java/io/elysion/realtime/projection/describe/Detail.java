package io.elysion.realtime.projection.describe;

/** How much a description says. */
public enum Detail {
    /** Only what the person would say. For the console, where the drawing is on screen. */
    PLAIN,
    /** Also ids, coordinates and values. For the command line, whose commands take an element's id. */
    EXACT
}
