// Prints what Kotlin 2.0's first frontend binds each name to.
// Usage: java -cp KOTLIN/lib/kotlin-compiler.jar KotlinUses.java PROJECT KOTLIN [calls]
// With `calls`, it prints each call of a function or constructor instead: path, line, column, name and right targets.
import com.intellij.openapi.util.Disposer;
import com.intellij.psi.PsiElement;
import com.intellij.psi.PsiNameIdentifierOwner;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.*;
import java.nio.file.*;
import java.util.*;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.VariableAsFunctionResolvedCall;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;

public class KotlinUses {
    private static Path project;

    public static void main(String[] arguments) throws IOException {
        project = Path.of(arguments[0]).toAbsolutePath().normalize();
        var settings = new CompilerConfiguration();
        settings.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
        settings.put(CommonConfigurationKeys.MODULE_NAME, "main");
        settings.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
        for (String library : new String[] {"kotlin-stdlib.jar", "kotlinx-coroutines-core-jvm.jar", "kotlin-test.jar", "kotlin-reflect.jar"}) {
            JvmContentRootsKt.addJvmClasspathRoot(settings, new File(arguments[1], "lib/" + library));
        }
        Files.walk(project).map(Path::toString).filter(path -> path.endsWith(".kt"))
            .forEach(path -> ContentRootsKt.addKotlinSourceRoot(settings, path));
        var environment = KotlinCoreEnvironment.createForProduction(
            Disposer.newDisposable(), settings, EnvironmentConfigFiles.JVM_CONFIG_FILES);
        var bindings = KotlinToJVMBytecodeCompiler.INSTANCE.analyze(environment).getBindingContext();
        try (PrintWriter out = new PrintWriter(System.out)) {
            for (KtFile file : environment.getSourceFiles()) {
                if (arguments.length > 2) {
                    printCalls(file, bindings, out);
                    continue;
                }
                for (var name : PsiTreeUtil.findChildrenOfType(file, KtNameReferenceExpression.class)) {
                    boolean isInHeader = PsiTreeUtil.getParentOfType(name, KtImportDirective.class, KtPackageDirective.class) != null;
                    DeclarationDescriptor target = isInHeader ? null : bindings.get(BindingContext.REFERENCE_TARGET, name);
                    if (target instanceof ConstructorDescriptor constructor) target = constructor.getConstructedClass();
                    if (target != null && target.getName().asString().equals(name.getReferencedName())) {
                        PsiElement declaration = declarationOf(target);
                        String kind = declaration == null ? "" : declaration.getClass().getSimpleName().substring(2).toLowerCase();
                        PsiElement declared = declaration instanceof PsiNameIdentifierOwner named ? named.getNameIdentifier() : null;
                        // What the compiler writes itself, such as `copy`, has no declaration of that name.
                        if (declared != null && !declared.getText().replace("`", "").equals(name.getReferencedName())) continue;
                        out.println(String.join("\t", place(name), name.getReferencedName(), place(declared), kind));
                    }
                }
            }
        }
        System.exit(0);
    }

    private static void printCalls(KtFile file, BindingContext bindings, PrintWriter out) {
        var document = file.getViewProvider().getDocument();
        for (var name : PsiTreeUtil.findChildrenOfType(file, KtSimpleNameExpression.class)) {
            boolean isCallee = name.getParent() instanceof KtCallExpression
                || (name instanceof KtOperationReferenceExpression operation && operation.getOperationSignTokenType() == null);
            var call = isCallee ? CallUtilKt.getResolvedCall(name, bindings) : null;
            if (call == null || !call.getStatus().isSuccess() || call instanceof VariableAsFunctionResolvedCall) continue;
            // Without the project's libraries some arguments have no type, and then the compiler only guesses.
            boolean isDecided = call.getCall().getValueArguments().stream().map(ValueArgument::getArgumentExpression)
                .allMatch(given -> given instanceof KtLambdaExpression || (given != null && bindings.getType(given) != null
                    && !bindings.getType(given).toString().contains("[Error")));
            var targets = new TreeSet<String>();
            if (isDecided && addTargets(call.getResultingDescriptor().getOriginal(), targets)) {
                int start = name.getTextRange().getStartOffset();
                String column = "" + (start - document.getLineStartOffset(document.getLineNumber(start)));
                out.println(String.join("\t", place(name).replace(':', '\t'), column, name.getReferencedName(), String.join(";", targets)));
            }
        }
    }

    /** A library's function is `-`. False for what the compiler writes itself, such as `copy`. */
    private static boolean addTargets(CallableDescriptor callee, Set<String> targets) {
        if (callee instanceof CallableMemberDescriptor member && member.getKind() != CallableMemberDescriptor.Kind.DECLARATION) {
            var bases = member.getOverriddenDescriptors();
            return !bases.isEmpty() && bases.stream().allMatch(base -> addTargets(base.getOriginal(), targets));
        }
        PsiElement declaration = DescriptorToSourceUtils.descriptorToDeclaration(callee);
        if (declaration instanceof KtConstructor<?> constructor) {
            if (constructor.getConstructorKeyword() != null) targets.add(place(constructor.getConstructorKeyword()));
            if (constructor instanceof KtSecondaryConstructor) return true;
            declaration = constructor.getContainingClassOrObject();
        }
        targets.add(declaration instanceof PsiNameIdentifierOwner named ? place(named.getNameIdentifier()) : "-");
        return true;
    }

    /** Null for a library's, a local variable or a plain parameter. */
    private static PsiElement declarationOf(DeclarationDescriptor target) {
        PsiElement declaration = DescriptorToSourceUtils.descriptorToDeclaration(target.getOriginal());
        if (declaration == null && target instanceof CallableMemberDescriptor member && !member.getOverriddenDescriptors().isEmpty()) {
            return declarationOf(member.getOverriddenDescriptors().iterator().next());
        }
        if (declaration instanceof KtParameter parameter) return parameter.hasValOrVar() ? declaration : null;
        boolean isSymbol = declaration instanceof KtDeclaration each && !(each instanceof KtTypeParameter) && !KtPsiUtil.isLocal(each);
        return isSymbol ? declaration : null;
    }

    private static String place(PsiElement element) {
        if (element == null) return "";
        var file = element.getContainingFile();
        int line = file.getViewProvider().getDocument().getLineNumber(element.getTextRange().getStartOffset()) + 1;
        return project.relativize(Path.of(file.getVirtualFile().getPath())) + ":" + line;
    }
}
