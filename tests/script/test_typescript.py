import json
import subprocess

import _quickjs
import pytest
from rigs import toolchain

from cuecard.script import Kernel
from cuecard.script.typescript import translate


def value_of(program):
    kernel = Kernel()
    scene = kernel.start(program + "\nstate.out = out; ui.mount({describe: () => null})")
    assert scene.fault is None
    return kernel.state["out"]


PROGRAMS = {
    "an enum in a block": ("enum E {A}\n{ enum E {B = 5} }\nconst out = Object.keys(E)", ["0", "A"]),
    "the order of fields": (
        "class A { z = 1; constructor(public x: number) {} }\nconst out = Object.keys(new A(2))",
        ["x", "z"],
    ),
    "casts in sums": (
        "const a = 2, out = [a as number * 3, (1 + a as number) * 3, 1 + a as number]",
        [6, 9, 3],
    ),
    "annotations": (
        "let a: number = 1, b!: string; const out: Array<number> = [a as unknown as number]",
        [1],
    ),
    "declarations": (
        "interface A {\n x: 1\n}\ntype B<T> = T | null\ndeclare const z: 1\ndeclare function g(): void\n"
        "namespace N { export type C = 1 }\nconst out = 2",
        2,
    ),
    "generics": (
        "function id<T extends object = {}>(x: T): T { return x }\n"
        "const f = <T,>(x: T) => x, out = [id<number[]>([1]), f<string>('a'), new Map<string, 1>().size]",
        [[1], "a", 0],
    ),
    "comparisons stay": ("const a = 1, b = 2, out = [a < b, b > a, a < b ? a : b]", [True, True, 1]),
    "casts": ("const o = {a: [1]} as const, out = (<any>o).a![0]! + (2 satisfies number)", 3),
    "parameters": (
        "function f(this: any, a?: number, {b}: {b: 1} = {b: 1}, ...c: 1[]) { return [a ?? 0, b, c] }\n"
        "const out = f()",
        [0, 1, []],
    ),
    "overloads": (
        "function f(a: 1): 1;\nfunction f(a: 2): 2\nfunction f(a: any) { return a }\nconst out = f(2)",
        2,
    ),
    "predicates": (
        "const is = (x: any): x is 1 => x === 1\nfunction t(x: any): asserts x {}\n"
        "let out; try { throw 1 } catch (e: unknown) { out = is(e) }",
        True,
    ),
    "long return type": ("const f = (a: 1): {\n a: 1\n} => ({a})\nconst out = f(1)", {"a": 1}),
    "long type parameters": ("function g() { return <\nT,\n>(a: T) => a }\nconst out = g()(4)", 4),
    "a type between statements": ("let out = 1\ntype A = 1\n;[out] = [5]", 5),
    "enums": (
        "enum E { A, // first\n B = 5,\n C, 'd-e' = B * 2, F = E.C | 1, default }\nconst enum S { X = 'x' }\n"
        "const out = [E.A, E.C, E['d-e'], E.F, E[5], E.default, S]",
        [0, 6, 10, 7, "B", 8, {"X": "x"}],
    ),
    "classes": (
        "abstract class A<T> implements I, J { abstract x: T; abstract m(): void; declare d: 1\n"
        " [key: string]: any\n protected static readonly k?: number = 7; y!: 1\n"
        " constructor(public a: number) {} }\n"
        "class B extends A<number> {\n constructor(private readonly b = 2, readonly c?: 1) { super(1)\n"
        " this.e = this.b }\n public override m?(): void {} }\n"
        "const b = new B(), out = [b.a, b.b, b.e, B.k, 'd' in b, 'x' in b]",
        [1, 2, 2, 7, False, False],
    ),
    "modules": (
        "import type {A} from 'a'\nexport type {A}\nexport interface Z {}\nexport const a = 1\n"
        "export default function f() { return 2 }\nconst out = a + f()\nexport {}",
        3,
    ),
    "text that looks typed": ("const é: 'ü' = `a: ${1 as 1} <b>`, out = é + /x: y/.source", "a: 1 <b>x: y"),
    "comparisons in a list": ("const i = 1, n = 5, out = [i < n, n > -1, i < n, n > [2][0]]", [True] * 4),
    "instantiation": ("const f = <T,>(x: T) => x, g = f<number>, h = f<1>\nconst out = g(1) + h(1)", 2),
    "a cast ends its line": ("let out = 1 as number\n(() => { out = 2 })()", 2),
    "assertions": (
        "const f = () => <any>{a: 1}\nfunction g() { return <any>\n2 }\nconst out = [f().a, g()]",
        [1, 2],
    ),
    "members stay apart": (
        "class A { x = <any>1\n private ['y'] = 2\n public *g() {}\n get?: 1\n m() { return 3 }\n"
        " public z = 4 }\nconst a = new A(), out = [a.x, a.y, a.m(), a.z]",
        [1, 2, 3, 4],
    ),
    "a member called in": ("interface Case {\n id: number\n in: string\n}\nconst out = { in: 1 }", {"in": 1}),
    "namespaces of types": (
        "module A { export namespace B { type C = 1 }; namespace D {} }\nconst out = 1",
        1,
    ),
    "a comment before an arrow": ("const f = (a): 1 /* one\n*/ => a\nconst out = f(1)", 1),
    "a default without a name": ("export default function () {}\nconst out = 1", 1),
    "comments after closures": (
        "function f(a) {\n const g = () => () => { return a } // g\n class C { n = a } // C\n"
        " function h() { return a } // h\n return [g()(), new C().n, h()] }\nconst out = f(1)",
        [1, 1, 1],
    ),
    "top-level await": ("const out = await Promise.resolve<number>(3)", 3),
    "own names": ("const row = 1, list = 2, Text = 3, out = row + list + Text", 6),
    "declared state": ("const state: {n: number} = {n: 9}; const out = globalThis.state.n", 9),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_typescript_runs_with_its_lines_in_place(name):
    program, expected = PROGRAMS[name]
    assert value_of(program) == expected
    assert translate(program)[0].count("\n") == program.count("\n")


def test_blanking_keeps_columns():
    stripped = translate("const é: Map<'ü', 1> = f<1>(x!)")[0]
    assert stripped == "const é              = f   (x )"
    assert _quickjs.Context().eval(f"const f = a => a, x = 4; {stripped}; é") == 4


@pytest.mark.parametrize(
    ("program", "line", "words"),
    [
        ("interface A {\n x: 1\n}\nenum E {\n A\n}\nconst a: A = null!\na.x", 8, "TypeError"),
        (
            "let a: 1 = 1\nui.mount({describe: (): any =>\n colm([])})",
            3,
            "colm is not defined. Did you mean col?",
        ),
        ("let a: 1 = 1\nconst b: any = col([\ntext('a';\n])\nlet c: 2", 3, "SyntaxError"),
        ("\nsetInterval(() => {}, 5)", 2, "call ui.every(ms)"),
        ("\n\nui.mount({describe: 1})", 3, "ui.mount needs {describe}"),
        ("\nui.mount({describe() {}, onClick() {}})", 2, "no onClick"),
        ("\nnamespace N { export const a = 1 }", 2, "only types"),
        ("ui.mount({async describe() {\n await 1\n throw new Error('late')\n}})", 3, "Error: late"),
        ("\nconst a = 1 + 1 as number * 3", 2, "put it in brackets"),
        ("\nconst a = 2 * 3 - 1 as any as number / 3", 2, "put it in brackets"),
        ("\nclass A { accessor x = 1 }", 2, "plain field"),
        ("enum E {A = 1}\nenum E {B = A}", 2, "declare it once"),
        ("\n@sealed class A {}", 2, "decorators do not work"),
        ("#!/usr/bin/env bun\nnull.a", 2, "TypeError"),
        ("text('a')", 0, "never called ui.mount"),
    ],
)
def test_a_mount_error_names_the_authors_line(program, line, words):
    fault = Kernel().start(program).fault
    assert words in fault.message
    assert fault.line == line


def test_the_programs_give_the_same_after_typescripts_own_compiler():
    driver = """
    const ts = require(process.argv[1]), AsyncFunction = (async () => {}).constructor
    const compilerOptions = {target: "es2022", module: "commonjs"}
    const compiled = source => ts.transpileModule(source, {compilerOptions}).outputText
    const run = source => AsyncFunction("exports", compiled(source) + ";return out")({})
    Promise.all(JSON.parse(process.argv[2]).map(run)).then(all => console.log(JSON.stringify(all)))"""
    programs, expected = zip(
        *(case for name, case in PROGRAMS.items() if name != "declared state"), strict=True
    )
    command = [
        toolchain.node(),
        "-e",
        driver,
        toolchain.modules("typescript") / "typescript",
        json.dumps(programs),
    ]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout) == list(expected)
