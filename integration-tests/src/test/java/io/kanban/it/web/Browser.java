package io.kanban.it.web;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.security.auth.module.UnixSystem;
import io.kanban.it.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. Selenium is given both programs' paths, so it downloads nothing. */
final class Browser implements AutoCloseable {
    /** Held, or the level would go with it. Selenium warns that it has no DevTools bindings, which nothing here uses. */
    private static final java.util.logging.Logger SELENIUM = java.util.logging.Logger.getLogger("org.openqa.selenium");

    private final ChromeDriver driver;

    Browser(Path folder) {
        SELENIUM.setLevel(Level.SEVERE);
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.require("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--force-prefers-reduced-motion",
                        "--lang=en-US",
                        "--user-data-dir=" + folder.resolve("profile"));
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox");
        }
        options.setExperimentalOption("prefs", Map.of("download.default_directory", folder.toString()));
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(Programs.require("chromedriver").toFile())
                .withTimeout(Duration.ofMinutes(2))
                .build();
        driver = new ChromeDriver(service, options);
        resize(1440, 900, 1);
    }

    void resize(int width, int height, double scale) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", scale, "mobile", false));
    }

    void moveTo(String zone) {
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", zone));
    }

    void open(String address) {
        driver.get(address);
    }

    String address() {
        return driver.getCurrentUrl();
    }

    void click(String selector) {
        patiently().untilAsserted(() -> find(selector).click());
    }

    void type(String selector, CharSequence... keys) {
        patiently().untilAsserted(() -> find(selector).sendKeys(keys));
    }

    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void drag(String from, String to) {
        patiently()
                .untilAsserted(() -> new Actions(driver)
                        .moveToElement(find(from))
                        .clickAndHold()
                        .moveByOffset(10, 10)
                        .moveToElement(find(to))
                        .release()
                        .perform());
    }

    void sees(String selector, String text) {
        patiently().untilAsserted(() -> {
            Object shown = script(
                    "return [...document.querySelectorAll(arguments[0])].map((each) => each.value ?? each.textContent).join()",
                    selector);
            assertTrue(shown.toString().contains(text), () -> selector + " shows '" + shown + "', not '" + text + "'");
        });
    }

    void counts(String selector, long expected) {
        patiently()
                .untilAsserted(() -> assertEquals(
                        expected, script("return document.querySelectorAll(arguments[0]).length", selector), selector));
    }

    Object script(String code, Object... arguments) {
        return driver.executeScript(code, arguments);
    }

    /** Script errors and policy violations since the last call. A refused request is not one: the page shows those. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    byte[] screenshot() {
        return driver.getScreenshotAs(OutputType.BYTES);
    }

    private WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    static ConditionFactory patiently() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(40))
                .atMost(Duration.ofSeconds(60))
                .ignoreExceptionsInstanceOf(WebDriverException.class);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
