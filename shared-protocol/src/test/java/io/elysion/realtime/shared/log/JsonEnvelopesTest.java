package io.elysion.realtime.shared.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.elysion.realtime.shared.wire.MalformedException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonEnvelopesTest {
    private static final byte[] DATA = {1, 2, -1, -2};

    private final JsonEnvelopes format = new JsonEnvelopes();

    @Test
    void everyFieldIsWrittenAndReadBack() {
        Envelope.Logged logged = new Envelope.Logged("edit", "Zoë \"Z\"", "b", 1L << 52, "a", 1000L);
        Envelope envelope = new Envelope("node", "update", DATA, 1, Map.of(3_000_000_000L, "ada"), logged);

        byte[] message = format.write(envelope);

        assertThat(new String(message, UTF_8)).isEqualTo("""
                {"from":"node","type":"update","data":"AQL//g==","v":1,"users":{"3000000000":"ada"},\
                "logged":{"kind":"edit","user":"Zoë \\"Z\\"","append":"b","number":4503599627370496,"prev":"a","at":1000}}""");
        assertThat(format.read(message)).usingRecursiveComparison().isEqualTo(envelope);
    }

    @Test
    void fieldsMayComeInAnyOrderAndUnknownOrNullOnesAreIgnored() {
        String json = """
                {"later":{"from":"other","list":[{}]},"data":"AQL//g==","logged":null,"type":"hello","from":"node"}""";

        assertThat(format.read(json.getBytes(UTF_8)))
                .usingRecursiveComparison()
                .isEqualTo(new Envelope("node", "hello", DATA, null, null, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{'from':'a'}",
                "{'data':''}",
                "{'from':{},'data':''}",
                "{'from':'a','data':'*'}",
                "{'from':'a','data':7}",
                "{'from':'a','data':'','v':'one'}",
                "{'from':'a','data':'','users':{'one':'ada'}}",
                "{'from':'a','data':'','logged':{'kind':'edit'}}",
                "{'from':'a','data':'','logged':7}",
                "{'from':'a','data':''",
                "{'from':'a','data':''}{}"
            })
    void anythingElseIsMalformed(String json) {
        assertThatThrownBy(() -> format.read(json.replace('\'', '"').getBytes(UTF_8)))
                .isInstanceOf(MalformedException.class);
    }
}
