import java.io.PrintStream;
import java.util.Scanner;
import org.apache.pig.PigRunner;

/**
 * Runs many scripts in one JVM, since Pig takes longer to start than to run one.
 *
 * <p>Each line of the input is Pig's arguments, divided by tabs. What the script prints goes to the
 * file "printed", and then its status to the output.
 */
public class RunScripts {
    public static void main(String[] unused) throws Exception {
        PrintStream statuses = System.out;
        Scanner requests = new Scanner(System.in, "UTF-8");
        while (requests.hasNextLine()) {
            String[] arguments = requests.nextLine().split("\t");
            int status;
            try (PrintStream printed = new PrintStream("printed", "UTF-8")) {
                System.setOut(printed);
                status = PigRunner.run(arguments, null).getReturnCode();
            }
            statuses.println(status);
        }
        System.exit(0);
    }
}
