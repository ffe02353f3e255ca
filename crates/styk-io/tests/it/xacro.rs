//! The expected texts are those of the `xacro` program.

use styk_io::{Error, Urdf};

use crate::urdf::{TETRAHEDRON, write};

fn robot(inside: &str) -> String {
    format!("<robot xmlns:xacro='http://www.ros.org/wiki/xacro'>\n{inside}</robot>")
}

/// The tags within the root, on one line.
fn expand_with(inside: &str, others: &[(&str, &str)]) -> Result<String, Error> {
    let top = tempfile::tempdir().unwrap();
    others.iter().for_each(|(name, text)| write(top.path(), name, text));
    write(top.path(), "r.xacro", &robot(inside));
    let text = Urdf::new(top.path().join("r.xacro")).expand()?;
    let lines = text.lines().map(str::trim).filter(|line| !line.contains("robot"));
    Ok(String::from_iter(lines).replace("&apos;", "`").replace('"', "'"))
}

fn expand(inside: &str) -> String {
    expand_with(inside, &[]).unwrap()
}

const EXPRESSIONS: &[(&str, &str)] = &[
    ("1/2, 7//2, -7//2, -7%3, 7.5%-2, 2**-1, -2**2, 2**3**2", "(0.5, 3, -4, 2, -0.5, 0.5, -4, 512)"),
    ("1e-5, 1e16, 0.0001, 3.0, .5, 1+2*3-4", "(1e-05, 1e+16, 0.0001, 3.0, 0.5, 3)"),
    ("radians(90) == pi/2, math.cos(0), atan2(0, 1), floor(-1.5)", "(True, 1.0, 0.0, -2)"),
    (
        "round(2.5), round(2.675, 2), int(-1.9), int('7'), float('2'), min(2, 1.5)",
        "(2, 2.67, -1, 7, 2.0, 1.5)",
    ),
    ("3 > 2 > 2, not 1 == 2, 0 or 'a', 0 and 1/0, 1 if '' else 2", "(False, True, `a`, 0, 2)"),
    ("'a' in 'cat', 2 not in [1, 2], None is None, True + 1", "(True, False, True, 2)"),
    (
        "'a b'.split()[-1] + str(1), 'abcd'[1:-1], '-'.join(['a', 'b']), 'ab' * 2",
        "(`b1`, `bc`, `a-b`, `abab`)",
    ),
    ("[2 * x for x in python.range(4) if x], list(map(float, ['1']))", "([2, 4, 6], [1.0])"),
    ("dict(a=1).get('b', 2), dict(a=1)['a'], len(dict()), python.sum([1, 2.0])", "(2, 1, 0, 3.0)"),
];

#[test]
fn expressions_have_pythons_values() {
    for (expression, expected) in EXPRESSIONS {
        assert_eq!(expand(&format!("<a v=\"${{{expression}}}\"/>")), format!("<a v='{expected}'/>"));
    }
}

const ELEMENTS: &[(&str, &str)] = &[
    ("<xacro:property name='a' value='${b*2}'/><xacro:property name='b' value='2'/><t v='${a} $${a} $'/>", "<t v='4 ${a} $'/>"),
    ("<xacro:property name='a' value='1'/><xacro:property name='a' default='2'/><t v='${a}'/>", "<t v='1'/>"),
    (
        "<xacro:property name='b' value='5'/><xacro:macro name='m' params=\"a b:=^ c:=^|${1 + 2} d:='x y'\">
        <t v='${a+b+c} ${d}'/></xacro:macro><xacro:m a='1'/><xacro:call macro='m' a='2' d='z'/>",
        "<t v='9 x y'/><t v='10 z'/>",
    ),
    (
        "<xacro:macro name='m' params='*one **all'><xacro:insert_block name='all'/><xacro:insert_block name='one'/>
        </xacro:macro><xacro:m><a/><b><c/><d/></b></xacro:m>",
        "<c/><d/><a/>",
    ),
    (
        "<xacro:macro name='m'><xacro:property name='a' value='2' scope='parent'/><xacro:property name='b' value='2'/>
        </xacro:macro><xacro:property name='b' value='1'/><xacro:m/><t v='${a}${b}'/>",
        "<t v='21'/>",
    ),
    (
        "<xacro:macro name='m' params='all'><xacro:if value='${all}'><t v='${all.pop(0)}'/><xacro:m all='${all}'/>
        </xacro:if></xacro:macro><xacro:m all='${[1, 2]}'/><xacro:unless value='false'><u/></xacro:unless>",
        "<t v='1'/><t v='2'/><u/>",
    ),
    (
        "<xacro:arg name='n' default='t'/><xacro:element xacro:name='$(arg n)'><xacro:attribute name='k' value='${1+1}'/>
        </xacro:element>",
        "<t k='2'/>",
    ),
];

#[test]
fn properties_macros_and_blocks_expand() {
    for (inside, expected) in ELEMENTS {
        assert_eq!(expand(inside), *expected);
    }
}

#[test]
fn includes_have_namespaces_and_yaml_has_units() {
    let part = robot(
        "<xacro:property name='y' value=\"${xacro.load_yaml('p.yaml')}\"/><xacro:property name='k' value='${y}' lazy_eval='false'/>
        <xacro:macro name='m'><t v=\"${k.b.x} ${k['b']['turn']} ${k.c}\"/></xacro:macro>",
    );
    let yaml = "a: &a {x: 1, turn: 0}\nb:\n  <<: *a\n  turn: !degrees 90*2\nc: [1e-3, 1.0e-3, yes, '2']\n";
    let inside = "<xacro:include filename='sub/*.xacro' ns='n'/><xacro:include filename='none' optional='true'/><xacro:n.m/>";
    let found = expand_with(inside, &[("sub/p.xacro", &part), ("sub/p.yaml", yaml)]).unwrap();
    assert_eq!(found, "<t v='1 3.141592653589793 [`1e-3`, 0.001, True, `2`]'/>");
}

#[test]
fn arguments_and_packages_reach_the_robot_and_errors_keep_their_place() {
    let top = tempfile::tempdir().unwrap();
    write(top.path(), "clone/package.xml", "<package><name>arm</name></package>");
    write(top.path(), "clone/m.obj", TETRAHEDRON);
    let link = "<link name='a'><collision><geometry>\n<mesh filename='file://$(find arm)/m.obj' scale='$(arg size)'/>
        </geometry></collision></link>";
    write(top.path(), "clone/link.xacro", &robot(link));
    let files = Urdf::from_text(robot("<xacro:include filename='$(find arm)/link.xacro'/>"), top.path());
    let read = files.clone().xacro_arg("size", "3").read().unwrap();
    assert_eq!(read.links[0].colliders[0].geometry.shape().unwrap().local_bounds().unwrap()[1], [3.0; 3]);
    let error = |files: Urdf| files.load().unwrap_err().to_string();
    assert!(error(files.clone()).contains("link.xacro: line 3: the xacro argument `size` has no value"));
    assert!(error(files.clone().xacro_arg("size", "x")).contains("link.xacro: line 3: `scale` of `mesh`"));
    assert!(
        error(files.xacro_arg("size", "1").xacro_arg("sise", "2"))
            .contains("no xacro argument `sise`; there are size")
    );
}

#[test]
fn code_cycles_and_swelling_are_refused() {
    let each = |item: &dyn Fn(usize) -> String| String::from_iter((0..60).map(item));
    let properties = |value: &str| {
        let all = each(&|at| {
            format!("<xacro:property name='p{}' value='{}'/>", at + 1, value.replace('@', &format!("p{at}")))
        });
        format!("<xacro:property name='p0' value='x'/>{all}<t v='${{p60}}'/>")
    };
    let macros =
        each(&|at| format!("<xacro:macro name='m{at}'><xacro:m{0}/><xacro:m{0}/></xacro:macro>", at + 1));
    let value = |expression: &str| format!("<t v=\"${{{expression}}}\"/>");
    let yaml = "a0: &a0 [1]\n".to_owned() + &each(&|at| format!("a{0}: &a{0} [*a{at}, *a{at}]\n", at + 1));
    for (inside, expected) in [
        (value("__import__('os')"), "line 2: `__import__` is no property"),
        (value("''.__class__"), "has no entry"),
        (value("(lambda: 1)()"), "`lambda` is not understood"),
        ("<t v='$(eval 1)'/>".into(), "the substitution `eval 1` is not supported"),
        (value("1/0"), "cannot be worked out, in the expression `1/0`"),
        (value("9**9**9"), "cannot be worked out"),
        (value("'x' * 10**12"), "bytes of work"),
        (value("python.range(10**12)"), "bytes of work"),
        (value(&"(".repeat(100)), "levels of nesting"),
        (value(&("1+".repeat(2000) + "1")), "levels of elements"),
        (value("xacro.load_yaml('big.yaml')"), "bytes of work"),
        (properties("${@}${@}"), "bytes of work"),
        (properties("${[@, @]}"), "bytes of work"),
        (macros + "<xacro:macro name='m60'/><xacro:m0/>", "bytes of work"),
        ("<xacro:macro name='m'><xacro:m/></xacro:macro><xacro:m/>".into(), "levels of elements"),
        ("<xacro:include filename='r.xacro'/>".into(), "levels of elements"),
        ("<xacro:property name='a' value='${a}'/><t v='${a}'/>".into(), "`a` is defined by itself"),
        ("<xacro:macro name='arm'/><arm/>".into(), "`arm` must be written `xacro:arm`"),
        ("<xacro:macro name='m' params='a'/><xacro:m b='1'/>".into(), "has no parameter `b`"),
        ("<xacro:include filename='$(find absent)/a' optional='true'/>".into(), "holds `absent`"),
        ("<xacro:if value='maybe'/>".into(), "neither true nor false"),
        ("<xacro:if value='1'><t/>${xacro.fatal('no such arm')}</xacro:if>".into(), "no such arm"),
    ] {
        let message = expand_with(&inside, &[("big.yaml", &yaml)]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
