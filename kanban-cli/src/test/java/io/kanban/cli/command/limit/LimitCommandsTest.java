package io.kanban.cli.command.limit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.cli.testing.CommandTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LimitCommandsTest extends CommandTest {
    @Test
    void aLanesRateIsSetShownExplainedAndUnset() {
        kanban("lane", "set", "mail", "--rate", "1/1m", "--max-backoff", "5m", "--backoff-policy", "linear")
                .ok();
        kanban("create", "first", "--lane", "mail").ok();
        long second = kanban("create", "second", "--lane", "mail").id();

        kanban("claim").ok();
        kanban("claim").exits(3);
        kanban("why", second).prints("lane mail has used up its rate of 1/m, for another 1m");
        kanban("lane", "list").prints("1/m, 1 used", "--max-backoff 5m --backoff-policy linear");
        kanban("stats").prints("1/m, 1 used");

        kanban("lane", "set", "mail", "--unset", "rate").ok();
        kanban("claim").ok();
    }

    @Test
    void aPrefixAddsUpItsResourcesAndStatsNamesTheLongestQueue() {
        kanban("resource", "set", "customer:", "--prefix", "--ordered").ok();
        for (String customer : List.of("7", "7", "7", "8")) {
            kanban("create", "order", "--resource", "customer:" + customer).ok();
        }
        kanban("claim").ok();

        assertEquals(
                List.of(
                        "customer: 1 1 3 - --prefix --ordered",
                        "customer:7 1 1 2 - --ordered",
                        "customer:8 1 0 1 - --ordered"),
                kanban("resource", "list").ok().lines().stream()
                        .skip(1)
                        .map(line -> line.strip().replaceAll(" +", " "))
                        .toList());
        List<?> longest = (List<?>) kanban("stats", "--json").json().get("longest_queues");
        assertEquals("customer:7", ((Map<?, ?>) longest.get(0)).get("name"));

        kanban("resource", "rm", "customer:").ok();
        kanban("resource", "rm", "customer:").fails(5, "no settings");
    }

    @Test
    void aPauseEndsByItself() {
        kanban("create", "first").ok();
        kanban("create", "second").ok();
        kanban("lane", "pause", "default", "--for", "10m").ok();
        kanban("lane", "list").prints("paused for 10m");
        kanban("claim").exits(3);

        clock.advance(Duration.ofMinutes(10));
        String[] claim = kanban("claim").ok().out().strip().split(" ", -1);
        kanban("release", claim[0], "--token", claim[1], "--pause-lane").fails(2, "needs --for");
        kanban("release", claim[0], "--token", claim[1], "--for", "30s", "--pause-lane")
                .ok();
        kanban("why", 2).prints("paused for another 30s");
    }

    @Test
    void badSettingsAreRefusedByName() {
        for (String rate :
                List.of("5", "5/", "/s", "-1/s", "0/s", "5/0s", "5/fortnight", "1000001/s", "1/367d", "1.5/s")) {
            kanban("resource", "set", "api", "--rate=" + rate).fails(2, "rate");
        }
        kanban("resource", "set", "api").fails(2, "--limit");
        kanban("lane", "set", "mail", "--backoff-policy", "random").fails(2, "exponential, linear or fixed");
        kanban("lane", "pause", "mail", "--for", "0s").fails(2, "pause");
        assertEquals(List.of(), board.lanes().resources());
        assertEquals(List.of(), board.lanes().list());
    }

    @Test
    void aTypedTaskIsListedAndClaimedByItsType() {
        long mail = kanban("create", "welcome", "--type", "mail").id();
        kanban("create", "invoice", "--type", "bill").ok();

        assertEquals(
                List.of(Long.toString(mail)),
                kanban("list", "--type", "mail", "--ids").lines());
        kanban("claim").exits(3);
        kanban("claim", "--type", "mail").ok().prints(mail + " ");
    }
}
