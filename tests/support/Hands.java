import VASSAL.build.GameModule;
import VASSAL.build.module.BasicLogger;
import VASSAL.build.module.ExtensionsLoader;
import VASSAL.build.module.GameRefresher;
import VASSAL.build.module.Map;
import VASSAL.build.module.PlayerRoster;
import VASSAL.build.module.map.MenuDisplayer;
import VASSAL.build.module.turn.TurnTracker;
import VASSAL.build.widget.PieceSlot;
import VASSAL.command.Command;
import VASSAL.counters.Deck;
import VASSAL.counters.DragBuffer;
import VASSAL.counters.GamePiece;
import VASSAL.counters.KeyBuffer;
import VASSAL.counters.PieceCloner;
import VASSAL.counters.Properties;
import VASSAL.tools.filechooser.FileChooser;
import java.awt.Dialog;
import java.awt.Point;
import java.awt.event.ActionEvent;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.Set;
import javax.swing.AbstractButton;
import javax.swing.Action;
import javax.swing.JFileChooser;
import javax.swing.JMenuItem;
import javax.swing.JOptionPane;
import javax.swing.JTextField;
import javax.swing.JTextPane;
import javax.swing.MenuElement;
import javax.swing.text.Document;

/** A player's hands: drags, menus, buttons and dialogs, with dice and draws that fall as they are told. */
public class Hands extends Driver {
  private static final Deque<Integer> LUCK = new ArrayDeque<>();
  private static final Deque<String> ANSWERS = new ArrayDeque<>();
  private static final Deque<String> PICKS = new ArrayDeque<>();
  private static final List<String> QUESTIONS = new ArrayList<>();

  private Hands(String vmod) {
    super(vmod);
  }

  public static void main(String[] arguments) throws IOException {
    prepare();
    new Hands(arguments[0]).serve();
  }

  @Override
  protected void beforeBuilding(GameModule module) {
    try {
      field(GameModule.class, "RNG").set(module, new Random(1) {
        @Override
        public int nextInt(int bound) {
          return LUCK.isEmpty() ? super.nextInt(bound) : LUCK.remove();
        }
      });
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  protected void opened(Dialog dialog) {
    for (JOptionPane question : inside(dialog, JOptionPane.class)) {
      if (question.getSelectionValues() != null && String.valueOf(question.getSelectionValues()[0]).startsWith("<html>")) {
        pick(question);
        return;
      }
    }
    if (ANSWERS.isEmpty()) {
      super.opened(dialog);
      return;
    }
    final String answer = ANSWERS.remove();
    for (JFileChooser chooser : inside(dialog, JFileChooser.class)) {
      chooser.setSelectedFile(new File(answer));
      chooser.approveSelection();
    }
    for (JOptionPane question : inside(dialog, JOptionPane.class)) {
      if (answer.isEmpty()) {
        question.setValue(JOptionPane.CANCEL_OPTION);
      } else {
        question.setInputValue(answer);
        question.setValue(JOptionPane.OK_OPTION);
      }
    }
  }

  /** What the module asks about an attack: the choice that begins as the next pick does, or else none. */
  private static void pick(JOptionPane question) {
    QUESTIONS.add(String.valueOf(question.getMessage()));
    final String wanted = PICKS.isEmpty() ? null : "<html>" + PICKS.remove();
    for (Object choice : question.getSelectionValues()) {
      if (wanted != null && choice.toString().startsWith(wanted)) {
        question.setInputValue(choice);
        question.setValue(JOptionPane.OK_OPTION);
        return;
      }
    }
    question.setValue(JOptionPane.CANCEL_OPTION);
  }

  @Override
  protected void answer(String request, List<String> words) throws Exception {
    final BasicLogger logger = (BasicLogger) module().getLogger();
    final String first = words.isEmpty() ? "" : words.get(0);
    final List<String> rest = words.subList(Math.min(1, words.size()), words.size());
    switch (request) {
      case "luck" -> words.forEach(word -> LUCK.add(Integer.valueOf(word)));
      case "will-type" -> ANSWERS.add(first);
      case "will-pick" -> PICKS.addAll(words);
      case "questions" -> {
        QUESTIONS.forEach(question -> reply("row", question));
        QUESTIONS.clear();
        PICKS.clear();
      }
      case "settled" -> {
        final boolean unused = !LUCK.isEmpty() || !ANSWERS.isEmpty();
        LUCK.clear();
        ANSWERS.clear();
        require(!unused, "the module did not roll or ask");
      }
      case "extensions" -> new ExtensionsLoader().addTo(module());
      case "new" -> {
        module().getGameState().setup(false);
        module().getGameState().setup(true);
      }
      case "open" -> load(new FileInputStream(first));
      case "step" -> {
        int steps = 0;
        for (; logger.hasMoreCommands(); steps++) {
          press(logger, "stepAction");
        }
        reply("row", steps);
      }
      case "sit" -> sit(first, words.get(1));
      case "begin-log" -> {
        // The system's own file dialog cannot be typed into from here; Swing's can.
        field(GameModule.class, "fileChooser").set(module(),
            FileChooser.createFileChooser(module().getPlayerWindow(), null, JFileChooser.FILES_AND_DIRECTORIES));
        ANSWERS.add(first);
        press(logger, "newLogAction");
      }
      case "end-log" -> {
        // Ending a log starts the Module Manager, which cannot start without a class path.
        System.setProperty("java.class.path", "none");
        logger.write();
      }
      case "undo" -> press(logger, "undoAction");
      case "drag" -> drag(words.subList(3, words.size()), words);
      case "take" -> take(words.get(3), words);
      case "menu" -> choose(first, rest);
      case "entries" -> items(select(words)).forEach(item -> reply("row", item.getText()));
      case "button" -> button(first).doClick(0);
      case "back" -> {
        final Object tracker = module().getComponentsOf(TurnTracker.class).get(0);
        ((AbstractButton) field(field(TurnTracker.class, "turnWidget").getType(), "prevButton")
            .get(field(TurnTracker.class, "turnWidget").get(tracker))).doClick(0);
      }
      case "say" -> {
        final JTextField line = module().getChatter().getInputField();
        line.setText(first);
        line.postActionEvent();
      }
      case "chat" -> {
        final Document shown = inside(module().getChatter(), JTextPane.class).get(0).getDocument();
        shown.getText(0, shown.getLength()).lines().forEach(line -> reply("row", line));
      }
      case "refresh" -> refresh();
      case "map-button" -> inside(Map.getMapById(first).getToolBar(), AbstractButton.class).stream()
          .filter(each -> rest.get(0).equals(each.getText())).findFirst().orElseThrow().doClick(0);
      case "state" -> reply("row", piece(first).getState());
      case "property" -> reply("row", rest.isEmpty() ? module().getProperty(first) : piece(rest.get(0)).getProperty(first));
      default -> super.answer(request, words);
    }
  }

  /** With the boxes that the dialog ticks for a player. */
  @SuppressWarnings("unchecked")
  private static void refresh() throws Exception {
    final GameRefresher refresher = new GameRefresher(module());
    final Class<?> kind = Class.forName("VASSAL.build.module.GameRefresher$RefreshDialog");
    final var make = kind.getDeclaredConstructor(GameRefresher.class);
    final var read = kind.getDeclaredMethod("setOptions");
    make.setAccessible(true);
    read.setAccessible(true);
    final Object dialog = make.newInstance(refresher);
    read.invoke(dialog);
    refresher.execute((Set<String>) field(kind, "options").get(dialog), null);
  }

  private static void sit(String player, String side) {
    module().getPrefs().setValue(GameModule.REAL_NAME, player);
    module().getPrefs().setValue(GameModule.SECRET_NAME, "secret-" + player.hashCode());
    final Command join = new PlayerRoster.Add(module().getPlayerRoster(), GameModule.getActiveUserId(), player, side);
    join.execute();
    module().sendAndLog(join);
  }

  /** Pieces that lie apart are dragged one lot after another, since a drag keeps their distances. */
  private static void drag(List<String> ids, List<String> to) {
    final DragBuffer held = DragBuffer.getBuffer();
    held.clear();
    for (String id : ids) {
      GamePiece piece = piece(id);
      if (piece.getParent() instanceof Deck deck) {
        LUCK.add(deck.indexOf(piece));
        piece = deck.drawCards().nextPiece();
        piece.setProperty(Properties.OBSCURED_BY, piece.getProperty(Properties.OBSCURED_BY_PRE_DRAW));
      }
      held.add(piece);
    }
    drop(to);
  }

  private static void take(String gpid, List<String> to) {
    final PieceSlot slot = module().getAllDescendantComponentsOf(PieceSlot.class).stream()
        .filter(each -> each.getGpId().equals(gpid)).findFirst().orElseThrow();
    final GamePiece piece = PieceCloner.getInstance().clonePiece(slot.getPiece());
    piece.setProperty(Properties.PIECE_ID, gpid);
    piece.setPosition(new Point());
    DragBuffer.getBuffer().clear();
    DragBuffer.getBuffer().add(piece);
    drop(to);
    reply("row", piece.getId());
  }

  private static void drop(List<String> to) {
    final Map map = Map.getMapById(to.get(0));
    KeyBuffer.getBuffer().clear();
    module().sendAndLog(map.getPieceMover().movePieces(map, new Point(Integer.parseInt(to.get(1)), Integer.parseInt(to.get(2)))));
    DragBuffer.getBuffer().clear();
  }

  private static void choose(String entry, List<String> ids) {
    final GamePiece clicked = select(ids);
    final JMenuItem item = items(clicked).stream().filter(each -> each.getText().equals(entry)).findFirst()
        .orElseThrow(() -> new IllegalArgumentException(clicked.getName() + " has no menu entry '" + entry + "'"));
    require(item.isEnabled(), "'" + entry + "' is greyed out");
    item.doClick(0);
  }

  private static GamePiece select(List<String> ids) {
    KeyBuffer.getBuffer().clear();
    ids.forEach(id -> KeyBuffer.getBuffer().add(piece(id)));
    return piece(ids.get(0));
  }

  private static List<JMenuItem> items(GamePiece piece) {
    final List<JMenuItem> items = new ArrayList<>();
    final Deque<MenuElement> waiting = new ArrayDeque<>(List.of(MenuDisplayer.createPopup(piece, true)));
    while (!waiting.isEmpty()) {
      final MenuElement element = waiting.remove();
      waiting.addAll(List.of(element.getSubElements()));
      if (element instanceof JMenuItem item) {
        items.add(item);
      }
    }
    return items;
  }

  private static AbstractButton button(String text) {
    return inside(module().getToolBar(), AbstractButton.class).stream().filter(each -> text.equals(each.getText()))
        .findFirst().orElseThrow(() -> new IllegalArgumentException("the toolbar has no button '" + text + "'"));
  }

  private static GamePiece piece(String id) {
    final GamePiece piece = game().getPieceForId(id);
    require(piece != null, "there is no piece " + id);
    return piece;
  }

  private static void press(BasicLogger logger, String name) throws ReflectiveOperationException {
    final Action action = (Action) field(BasicLogger.class, name).get(logger);
    require(action.isEnabled(), name + " is greyed out");
    action.actionPerformed(new ActionEvent(logger, 0, ""));
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    final Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalStateException(otherwise);
    }
  }
}
