package io.elysion.realtime.command.elysion;

import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks a voting notification, and copies the fields that clients know. */
final class VotingNotice {

    private VotingNotice() {}

    static ObjectNode from(Field body) {
        String event = body.get("event").oneOf("start", "vote", "retract", "close", "clear");
        ObjectNode notice = JsonMapper.shared().createObjectNode().put("event", event);
        Field voting = body.get("voting");
        if (event.equals("clear") && voting.isAbsentOrNull()) {
            return notice.putNull("voting");
        }
        copyVoting(voting, notice.putObject("voting"));
        return notice;
    }

    private static void copyVoting(Field voting, ObjectNode copy) {
        copy.put("id", voting.get("id").text())
                .put("name", voting.get("name").text())
                .put("votesPerPerson", voting.get("votesPerPerson").count())
                .put("status", voting.get("status").oneOf("open", "closed"))
                .put("named", voting.get("named").flag());
        copyPerson(voting.get("startedBy"), copy.putObject("startedBy"));
        Field closedAt = voting.get("closedAt");
        copy.put("startedAt", voting.get("startedAt").time())
                .put("closedAt", closedAt.isAbsentOrNull() ? null : closedAt.time());
        if (!voting.get("placed").isAbsent()) {
            ObjectNode placed = copy.putObject("placed");
            voting.get("placed").forEachEntry((user, votes) -> placed.put(user, votes.count()));
        }
        if (!voting.get("result").isAbsent()) {
            ArrayNode result = copy.putArray("result");
            voting.get("result").items().forEach(tally -> copyTally(tally, result.addObject()));
        }
    }

    private static void copyTally(Field tally, ObjectNode copy) {
        copy.put("elementId", tally.get("elementId").text())
                .put("count", tally.get("count").count());
        if (!tally.get("voters").isAbsent()) {
            ArrayNode voters = copy.putArray("voters");
            tally.get("voters").items().forEach(voter -> copyPerson(voter, voters.addObject()));
        }
    }

    private static void copyPerson(Field person, ObjectNode copy) {
        copy.put("id", person.get("id").text()).put("name", person.get("name").text());
    }
}
