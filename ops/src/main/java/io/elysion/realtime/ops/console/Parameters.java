package io.elysion.realtime.ops.console;

import java.util.List;
import java.util.Set;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Fields;

/** Checks a request's query. A parameter that was ignored could make an order reach further than its sender meant. */
final class Parameters {
    private static final Set<String> REPEATABLE = Set.of("root");

    private Parameters() {}

    /** @throws Refusal if the query has any other parameter, or repeats one that takes a single value */
    static Fields of(Request request, List<String> known) {
        Fields query = Request.extractQueryParameters(request);
        for (Fields.Field field : query) {
            if (!known.contains(field.getName())) {
                throw new Refusal(
                        HttpStatus.BAD_REQUEST_400,
                        "Unknown parameter \"" + field.getName() + "\". This route takes "
                                + (known.isEmpty() ? "none" : String.join(", ", known)));
            }
            if (field.getValues().size() > 1 && !REPEATABLE.contains(field.getName())) {
                throw new Refusal(HttpStatus.BAD_REQUEST_400, field.getName() + " must be given only once");
            }
        }
        return query;
    }
}
