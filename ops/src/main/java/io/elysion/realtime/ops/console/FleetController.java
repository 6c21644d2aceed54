package io.elysion.realtime.ops.console;

import java.time.Duration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The API's routes about all nodes. */
@RestController
@RequestMapping("/api")
record FleetController(FleetView fleet, Trend trend) {
    @GetMapping("/fleet")
    FleetView.Overview overview() {
        return fleet.now();
    }

    @PostMapping("/fleet/forget")
    FleetView.Overview forget(@RequestParam(defaultValue = "") String node) {
        return fleet.forget(node);
    }

    @GetMapping("/trend")
    Trend.Samples samples(@RequestParam(defaultValue = "15") String minutes) {
        return trend.last(Duration.ofMinutes(Parameters.number("minutes", minutes, 1, 60)));
    }
}
