import VASSAL.Info;
import VASSAL.build.GameModule;
import VASSAL.build.module.GameSetupStep;
import VASSAL.build.module.GameState;
import VASSAL.build.module.Map;
import VASSAL.build.module.PredefinedSetup;
import VASSAL.build.widget.PieceSlot;
import VASSAL.counters.GamePiece;
import VASSAL.counters.PieceCloner;
import VASSAL.counters.Properties;
import VASSAL.counters.Stack;
import VASSAL.launch.Player;
import VASSAL.launch.StandardConfig;
import VASSAL.tools.imageop.Op;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.awt.AWTEvent;
import java.awt.Component;
import java.awt.Container;
import java.awt.Dialog;
import java.awt.Point;
import java.awt.Toolkit;
import java.awt.event.WindowEvent;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import javax.swing.JLabel;
import javax.swing.SwingUtilities;
import javax.swing.text.JTextComponent;
import org.slf4j.LoggerFactory;

/**
 * Opens a module in VASSAL's Player and answers requests, one a line, until its input ends.
 *
 * A line is URL-encoded words parted by spaces. Each reply is any number of lines that start with "> row",
 * "> warning" or "> error", and then "> done". Any other line is the engine's own.
 */
public class Driver extends Player {
  private static final PrintStream REPLIES =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);

  protected Driver(String vmod) {
    super(new String[] {"--load", "--standalone", vmod});
  }

  public static void main(String[] arguments) throws IOException {
    prepare();
    new Driver(arguments[0]).serve();
  }

  protected static void prepare() throws IOException {
    System.setOut(System.err);
    Info.setConfig(new StandardConfig());
  }

  /** Starts as the Player does, but with no welcome wizard and no questions. */
  @Override
  protected void launch() throws IOException {
    listen();
    final GameModule module = createModule(createDataArchive());
    beforeBuilding(module);
    GameModule.init(module);
    module.getPrefs().setValue(GameModule.REAL_NAME, "Hexwright");
    module.getPrefs().setValue(GameModule.SECRET_NAME, "a password for one run");
    for (String question : List.of("PromptNewLogAtStart", "PromptNewLogEnd", "promptLogComment")) {
      module.getPrefs().setValue(question, false);
    }
    final List<GameSetupStep> questions = new ArrayList<>(List.of(module.getPlayerRoster()));
    game().getUnfinishedSetupSteps().forEachRemaining(questions::add);
    questions.forEach(game()::removeGameSetupStep);
  }

  protected void beforeBuilding(GameModule module) {
  }

  protected final void serve() throws IOException {
    final BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    reply("done");
    for (String line; (line = requests.readLine()) != null; ) {
      final List<String> words = Arrays.stream(line.split(" ", -1))
          .map(word -> URLDecoder.decode(word, StandardCharsets.UTF_8)).collect(Collectors.toList());
      try {
        SwingUtilities.invokeAndWait(() -> {
          try {
            answer(words.get(0), words.subList(1, words.size()));
          } catch (Exception failure) {
            throw new IllegalStateException(failure);
          }
        });
        // Let whatever the request queued run its course.
        SwingUtilities.invokeAndWait(() -> { });
      } catch (InvocationTargetException | InterruptedException failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
          cause = cause.getCause();
        }
        cause.printStackTrace();
        reply("error", cause);
      }
      reply("done");
    }
    // The engine's own shutdown would save preferences and look for the Module Manager.
    Runtime.getRuntime().halt(0);
  }

  protected void answer(String request, List<String> words) throws Exception {
    switch (request) {
      case "version":
        reply("row", Info.getVersion());
        break;
      case "pictures":
        // Among them are those of layers that no set-up shows.
        for (String name : module().getAllImageNames()) {
          if (name != null && name.endsWith(".png") && !name.startsWith("/")) {
            Op.load(name).getSize();
            reply("row", name);
          }
        }
        break;
      case "palette":
        for (PieceSlot slot : module().getAllDescendantComponentsOf(PieceSlot.class)) {
          exercise(PieceCloner.getInstance().clonePiece(slot.getPiece()));
          reply("row", slot.getGpId());
        }
        break;
      case "set-up":
        for (PredefinedSetup setUp : module().getAllDescendantComponentsOf(PredefinedSetup.class)) {
          if (setUp.getFileName().equals(words.get(0))) {
            load(setUp.getSavedGameContents());
            return;
          }
        }
        throw new IllegalArgumentException("the module has no set-up " + words.get(0));
      case "pieces":
        for (GamePiece piece : pieces()) {
          exercise(piece);
          final Map map = piece.getMap();
          final Point at = piece.getPosition();
          reply("row", piece.getId(), piece.getProperty(words.get(0)), piece.getName(),
              map == null ? "" : map.getMapName(), at.x, at.y, map == null ? "" : map.locationName(at));
        }
        break;
      case "locate":
        final Map map = Map.getMapById(words.get(0));
        for (int i = 1; i < words.size(); i += 2) {
          final Point at = new Point(Integer.parseInt(words.get(i)), Integer.parseInt(words.get(i + 1)));
          final Point snapped = map.snapTo(at);
          reply("row", map.locationName(snapped), snapped.x, snapped.y);
        }
        break;
      default:
        throw new IllegalArgumentException("no such request: " + request);
    }
  }

  /** The engine reads pictures and expressions only when it needs them, and only then finds their faults. */
  private static void exercise(GamePiece piece) {
    piece.boundingBox();
    piece.getShape();
    piece.getName();
    piece.getProperty(Properties.KEY_COMMANDS);
  }

  protected static void load(InputStream saved) throws IOException {
    try (InputStream in = new BufferedInputStream(saved)) {
      game().setModified(false);
      game().setup(false);
      game().loadGameInForeground("game", in);
    }
  }

  protected static GameModule module() {
    return GameModule.getGameModule();
  }

  protected static GameState game() {
    return module().getGameState();
  }

  protected static List<GamePiece> pieces() {
    return game().getAllPieces().stream().filter(piece -> !(piece instanceof Stack)).collect(Collectors.toList());
  }

  private void listen() {
    final AppenderBase<ILoggingEvent> listener = new AppenderBase<>() {
      @Override
      protected void append(ILoggingEvent event) {
        final String cause = event.getThrowableProxy() == null ? "" : " " + event.getThrowableProxy().getMessage();
        reply("warning", event.getFormattedMessage() + cause);
      }
    };
    listener.start();
    final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.setLevel(Level.WARN);
    root.addAppender(listener);
    Toolkit.getDefaultToolkit().addAWTEventListener(event -> {
      if (event.getID() == WindowEvent.WINDOW_OPENED && event.getSource() instanceof Dialog) {
        final Dialog dialog = (Dialog) event.getSource();
        if (dialog.isModal()) {
          opened(dialog);
        }
      }
    }, AWTEvent.WINDOW_EVENT_MASK);
  }

  /** Nobody is there to answer a dialog, so it counts as a warning. */
  protected void opened(Dialog dialog) {
    final StringBuilder text = new StringBuilder(String.valueOf(dialog.getTitle())).append(':');
    inside(dialog, JLabel.class).forEach(label -> text.append(label.getText() == null ? "" : " " + label.getText()));
    inside(dialog, JTextComponent.class).forEach(area -> text.append(' ').append(area.getText()));
    reply("warning", text);
    dialog.dispose();
  }

  protected static <T> List<T> inside(Container parent, Class<T> kind) {
    final List<T> found = new ArrayList<>();
    for (Component child : parent.getComponents()) {
      if (kind.isInstance(child)) {
        found.add(kind.cast(child));
      }
      if (child instanceof Container) {
        found.addAll(inside((Container) child, kind));
      }
    }
    return found;
  }

  protected static void reply(Object... words) {
    REPLIES.println("> " + Arrays.stream(words)
        .map(word -> URLEncoder.encode(word == null ? "" : word.toString(), StandardCharsets.UTF_8))
        .collect(Collectors.joining(" ")));
  }
}
