package io.kanban.it.web;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.security.auth.module.UnixSystem;
import io.kanban.it.Io;
import io.kanban.it.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium or Firefox. Selenium is given both programs' paths, so it downloads nothing. */
final class Browser implements AutoCloseable {
    /** Held, or the level would go with it. Selenium warns that it has no DevTools bindings, which nothing here uses. */
    private static final java.util.logging.Logger SELENIUM = java.util.logging.Logger.getLogger("org.openqa.selenium");

    private final RemoteWebDriver driver;

    static {
        SELENIUM.setLevel(Level.SEVERE);
    }

    Browser(Path folder) {
        this(chromium(folder));
        resize(1440, 900, 1);
    }

    private Browser(RemoteWebDriver driver) {
        this.driver = driver;
        driver.manage().timeouts().scriptTimeout(Duration.ofMinutes(2));
    }

    /** It cannot be resized, and does not tell its script errors. */
    static Browser firefox(Path folder) {
        FirefoxOptions options = new FirefoxOptions()
                .setBinary(Programs.require("firefox-esr"))
                .addArguments("--headless", "--width=1440", "--height=900")
                .addPreference("ui.prefersReducedMotion", 1);
        GeckoDriverService service = new GeckoDriverService.Builder()
                .usingDriverExecutable(Programs.require("geckodriver").toFile())
                .withEnvironment(Map.of("HOME", folder.toString()))
                .withProfileRoot(folder.toFile())
                .withTimeout(Duration.ofMinutes(2))
                .build();
        return new Browser(new FirefoxDriver(service, options));
    }

    private static ChromeDriver chromium(Path folder) {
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
                        "--disable-extensions",
                        "--disable-component-extensions-with-background-pages",
                        "--disable-software-rasterizer",
                        // Even without a window, Chromium would keep processes that draw its own toolbar.
                        "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,"
                                + "SpareRendererForSitePerProcess,InitialWebUI,WebUIReloadButton",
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
        return new ChromeDriver(service, options);
    }

    void resize(int width, int height, double scale) {
        ((ChromeDriver) driver)
                .executeCdpCommand(
                        "Emulation.setDeviceMetricsOverride",
                        Map.of("width", width, "height", height, "deviceScaleFactor", scale, "mobile", false));
    }

    void moveTo(String zone) {
        ((ChromeDriver) driver).executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", zone));
    }

    void open(String address) {
        driver.get(address);
    }

    /** Goes to a route within the loaded page, and waits for its data. */
    void go(String route) {
        script("""
                return location.hash === arguments[0] || new Promise((resolve) => {
                  addEventListener('hashchange', () => resolve(), { once: true });
                  location.hash = arguments[0];
                });
                """, "#/" + route);
        counts("main[aria-busy=false]", 1);
    }

    /** Closes the dialogs and the messages. */
    void tidy() {
        script("document.querySelectorAll('dialog').forEach((each) => each.close())");
        script("document.querySelectorAll('.toast button').forEach((each) => each.click())");
    }

    /** Makes the page's requests fail as they do while the database is busy, or ends that. Then the page loads its data. */
    void failRequests(boolean fail) {
        script("""
                window.realFetch ??= fetch;
                const busy = async () => Response.json({ error: { code: 'busy', message: 'the board is busy' } }, { status: 503 });
                window.fetch = arguments[0] ? busy : realFetch;
                return import('/assets/state.js').then(({ app }) => app.refresh());
                """, fail);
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

    void replace(String selector, String text) {
        // In two calls, so that Control is surely released before the text.
        type(selector, Keys.chord(Keys.CONTROL, "a"));
        type(selector, Keys.DELETE + text);
    }

    void pointAt(String selector) {
        patiently()
                .untilAsserted(() -> new Actions(driver, Duration.ZERO)
                        .moveToElement(find(selector), 0, 0)
                        .perform());
    }

    void clickInPlace() {
        new Actions(driver).click().perform();
    }

    void doubleClick(String selector) {
        patiently()
                .untilAsserted(
                        () -> new Actions(driver).doubleClick(find(selector)).perform());
    }

    /** WebDriver cannot drag from outside the window, so this sends the event that ends such a drag. */
    void drop(String selector, String name, String content) {
        counts(selector, 1);
        script("""
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([arguments[2]], arguments[1]));
                document.querySelector(arguments[0]).dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
                """, selector, name, content);
    }

    /** What axe-core finds on the screen against WCAG 2.1 A and AA. Contrast is checked in both themes. */
    List<String> accessibilityFaults() {
        if (script("return 'axe' in window").equals(false)) {
            try (InputStream axe = Objects.requireNonNull(Browser.class.getResourceAsStream("/axe.min.js"))) {
                script(new String(axe.readAllBytes(), StandardCharsets.UTF_8));
            } catch (IOException unreadable) {
                throw new UncheckedIOException(unreadable);
            }
        }
        Object found = script("""
                return (async () => {
                  const { dataset } = document.documentElement;
                  const before = dataset.theme;
                  const found = [];
                  for (const [theme, runOnly] of [['light', ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa']], ['dark', ['color-contrast']]]) {
                    dataset.theme = theme;
                    for (const { id, nodes } of (await axe.run({ runOnly, preload: false, resultTypes: ['violations'] })).violations) {
                      found.push(...nodes.slice(0, 4).map((node) => `${id} (${theme}) at ${node.target}: ${node.failureSummary.split('\\n')[1]}`));
                    }
                  }
                  dataset.theme = before;
                  return found;
                })();
                """);
        return ((List<?>) found).stream().map(String::valueOf).toList();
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
        if (driver instanceof FirefoxDriver) {
            return List.of();
        }
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    /** With {@code -Dscreenshots=FOLDER}, draws the screen there at both sizes, light and dark. */
    void drawIfAsked(String name) {
        String folder = System.getProperty("screenshots");
        for (int width : folder == null ? List.<Integer>of() : List.of(390, 1440)) {
            resize(width, 900, 1);
            for (String theme : List.of("dark", "light")) {
                script("document.documentElement.dataset.theme = arguments[0]", theme);
                Path file = Path.of(folder, name.replaceAll("\\W+", "-") + "-" + width + "-" + theme + ".png");
                Io.get(() -> Files.write(file, screenshot()));
            }
        }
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
