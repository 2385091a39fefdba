from marks import check_links

PACKAGE = """
        --- Package.swift
        let package = Package(name: "Shop", targets: [
            .target(name: "Core"),  // .target(name: "Old", path: "Sources/Core")
            .target(name: "Kit", dependencies: [.target(name: "Core")], path: "Lib/Kit", exclude: ["Drafts"]),
            .target(name: "Other"),
            .executableTarget(name: "shop-cli"),
            .testTarget(name: "CoreTests"),
        ])
"""


def test_a_file_sees_its_own_module_and_the_public_part_of_its_imports(make_project):
    check_links(
        make_project,
        PACKAGE
        + """
        --- Sources/Core/Core.swift
        public func begin() {}  // @begin
        public func close() {}  // @core-close
        func secret() {}  // @secret
        private func hidden() {}
        public extension String { func shout() {} }  // @shout
        extension String { func whisperLow() {} }
        --- Sources/Other/Other.swift
        public func stray() {}
        public func close() {}  // @other-close
        --- Lib/Kit/Kit.swift
        @_exported import Core
        public func pack() { secret() }  // @pack secret->external
        --- Lib/Kit/Drafts/Draft.swift
        public func draft() {}
        --- Sources/shop-cli/main.swift
        import Kit
        pack(); begin(); close()  // pack->pack begin->begin close->core-close
        stray(); draft()  // stray->external draft->external
        "a".shout(); "a".whisperLow()  // shout->shout whisperLow->external
        --- Tests/CoreTests/CoreTests.swift
        @testable import Core
        import Other
        func check() {
            secret(); hidden()  // secret->secret hidden->external
            Other.close()  // close->other-close
        }
        """,
    )


def test_an_xcode_project_says_which_target_has_each_file(make_project):
    check_links(
        make_project,
        """
        --- Shop.xcodeproj/project.pbxproj
        { objects = {
            B1 /* Banner.swift in Sources */ = {isa = PBXBuildFile; fileRef = F1 /* Banner.swift */; };
            F1 /* Banner.swift */ = {isa = PBXFileReference; path = Banner.swift; sourceTree = "<group>"; };
            G1 = {
                isa = PBXGroup;
                children = (
                    F1 /* Banner.swift */,
                );
                path = "My Widget";
                sourceTree = "<group>";
            };
            E1 = {isa = PBXFileSystemSynchronizedBuildFileExceptionSet; target = T2;
                membershipExceptions = (Shared.swift, ); };
            G2 = {isa = PBXFileSystemSynchronizedRootGroup; exceptions = (E1, ); explicitFileTypes = {}; path = App; };
            P1 = {isa = PBXSourcesBuildPhase; files = (B1 /* Banner.swift in Sources */, ); };
            T1 = {isa = PBXNativeTarget; buildPhases = (); fileSystemSynchronizedGroups = (G2, ); name = "Shop App"; };
            T2 = {isa = PBXNativeTarget; buildPhases = (P1, ); name = Widget; };
        }; }
        --- App/Shared.swift
        func shared() {}  // @shared
        --- App/Home.swift
        func home() { Link(); shared() }  // Link->external shared->shared
        --- My Widget/Banner.swift
        struct Link {}
        func banner() { home(); shared() }  // home->external shared->shared
        """,
    )


def test_labels_types_and_trailing_closures_choose_among_overloads(make_project):
    check_links(
        make_project,
        """
        --- Cart.swift
        enum Size { case small }
        struct Item {}
        class Cart {
            var count = 0
            func count(of item: Item) {}  // @count
            func add(_ item: Item) {}  // @item
            func add(_ size: Size) {}  // @size
            func add(_ weight: Double) {}  // @double
            func add<T>(_ anything: T) {}  // @generic
            func add(named name: String, _ more: String..., times: Int = 1) {}  // @named
            func each(animated: Bool = true, _ body: (Item) -> Void) {}  // @one
            func each(_ body: (Int, Item) -> Void) {}  // @two
            func load(done: (() -> Void)? = nil, failed: () -> Void) {}  // @load
            func fetch() {}  // @sync
            func fetch() async {}  // @async
            func total() -> Int { 0 }
            func total() -> String { "" }  // @text
        }
        func use(cart: Cart, item: Item) async {
            cart.add(item)  // add->item
            cart.add(.small)  // add->size
            cart.add(1.5)  // add->double
            cart.add("a")  // add->generic
            cart.add(named: "a", "b", "c", times: 2)  // add->named
            cart.count(of: item)  // count->count
            cart.each { print($0) }  // each->one
            let a = cart.each() { index, item in }  // each->two
            cart.load { } failed: { }  // load->load
            await cart.fetch()  // fetch->async
            let text: String = cart.total()  // total->text
        }
        func plain(cart: Cart) { cart.fetch() }  // fetch->sync
        """,
    )


def test_initialisers_are_written_supplied_inherited_or_added(make_project):
    check_links(
        make_project,
        """
        --- Types.swift
        struct Point {  // @point
            var x: Int  // @x
            var y = 0
            func move() {}  // @move
        }
        extension Point { init?(text: String) { self.init(x: 1) } }  // @parse init->point
        class Base { init(id: Int) {} }  // @base
        class Heir: Base {}  // @heir
        class Own: Base { init() { super.init(id: 1) } }  // @own init->base
        enum Kind: String { case a }  // @kind
        extension Color { init(hex: Int) {} }  // @hex
        struct Decoy { func move() {} }
        --- Use.swift
        func use() -> Own {
            Point(x: 1, y: 2).move()  // Point->point x=>x move->move
            Point(text: "a").map { $0.move() }  // Point->parse move->move
            Heir(id: 1)  // Heir->heir|base
            Kind(rawValue: "a")  // Kind->kind
            Color(hex: 1)  // Color->hex
            Color(white: 1)  // Color->external
            return .init()  // init->own
        }
        """,
    )


def test_protocols_give_requirements_defaults_and_associated_types(make_project):
    project = check_links(
        make_project,
        """
        --- Store.swift
        struct Item { func show() {} }  // @show
        struct Decoy { func show() {} }
        protocol Store {
            associatedtype Held
            func first() -> Held
            func save()  // @required
        }
        extension Store {
            func save() {}  // @default
            func last() -> Held { first() }
        }
        struct Disk: Store {
            func first() -> Item { Item() }
        }
        struct Cloud: Store {
            func first() -> Int { 0 }
            func save() {}  // @own
            func save(to place: Int) {}
        }
        extension Array where Element == Item { func tidy() { first?.show() } }  // @items show->show
        extension Array where Element == Decoy { func tidy() {} }
        func use<S: Store>(store: S, disk: Disk, cloud: Cloud) {
            store.save()  // save->required
            disk.save()  // save->default
            cloud.save()  // save->own
            disk.last().show()  // show->show
            [Item()].tidy()  // tidy->items
        }
        """,
    )
    linker = project.session().linker
    required = next(d for d in linker.resolver.facts("Store.swift").named("save"))
    assert [d.line for d in linker.second_pass.flow.hierarchy.overrides(required)] == [9, 17]


def test_types_pass_through_optionals_patterns_closures_and_key_paths(make_project):
    check_links(
        make_project,
        """
        --- Flow.swift
        struct Lamp { func dim() {} }  // @lamp
        struct Screen { func dim() {} }  // @screen
        struct Room { var lamp: Lamp; var screen: Screen? }  // @room
        enum Event { case lit(Lamp), shown(on: Screen, Int) }  // @event
        struct Box<T> { static func of(_ held: T) -> Box { Box() }; subscript(i: Int) -> T { get } }  // @box
        func use(room: Room?, screen: Lamp, event: Event, rooms: [String: Room], result: Result<Lamp, Error>) {
            room?.screen?.dim()  // dim->screen
            if let screen = room?.screen { screen.dim() }  // dim->screen
            guard let screen = room?.screen else { return screen.dim() }  // dim->lamp
            screen.dim()  // dim->screen
            switch event {
            case .lit(let it): it.dim()  // lit=>event dim->lamp
            case let .shown(on: it, _): it.dim()  // dim->screen
            }
            if case .success(let it) = result { it.dim() }  // dim->lamp
            for (_, each) in rooms { each.lamp.dim() }  // dim->lamp
            rooms.forEach { name, each in each.lamp.dim() }  // dim->lamp
            rooms.map { $0.value }.compactMap(\\.screen).first?.dim()  // screen=>room dim->screen
            Box<Lamp>.of(Lamp())[0].dim()  // of->box subscript->box dim->lamp
            let events: [Event] = [.lit(Lamp())]  // lit->event
        }
        """,
    )


def test_operators_keep_their_precedence_and_give_their_results(make_project):
    check_links(
        make_project,
        """
        --- Vector.swift
        struct Length { func scaled() {} }  // @length
        struct Vector {
            static func + (a: Vector, b: Vector) -> Vector { a }  // @plus
            static func * (a: Vector, b: Vector) -> Length { Length() }  // @dot
            static func * (a: Vector, b: Double) -> Vector { a }  // @times
            func scaled() -> Vector { self }  // @vector
        }
        func use(a: Vector, b: Vector) {
            _ = a + b.scaled()  // operator+->plus scaled->vector
            (a * b).scaled()  // operator*->dot scaled->length
            (a + b * 2).scaled()  // operator*->times scaled->vector
        }
        """,
    )


def test_a_static_member_means_static_namesakes_and_a_default_build_its_own_twins(make_project):
    check_links(
        make_project,
        """
        --- Job.swift
        struct Job {
            func run() {}  // @instance
            static func run() {}  // @static
            static let shared = run()  // run->static
            func start() { run() }  // run->instance
        }
        #if os(Windows)
        func `default`() {}
        #else
        func `default`() {}  // @usual
        #endif
        func use() { `default`() }  // default->usual
        """,
    )


def test_swiftui_wrappers_and_views_keep_the_projects_types(make_project):
    check_links(
        make_project,
        """
        --- Model.swift
        import SwiftUI
        class Client { var name = ""; func post() {} }  // @client
        struct Decoy { func post() {}; func padding() {} }
        extension EnvironmentValues { var backup: Client { Client() } }  // @backup
        extension View { func cardStyle() -> some View { self } }  // @card
        extension Font { static var brandTitle: Font { .title } }  // @font
        --- Home.swift
        import SwiftUI
        struct Home: View {
            @Environment(Client.self) var client
            @Environment(\\.backup) var backup  // backup=>backup
            @State var chosen: Client?  // @chosen
            @Binding var all: [Client]  // @all
            init(all: Binding<[Client]>) { _all = all }  // all=>all
            var body: some View {
                Button("a") { client.post() }  // post->client
                Button("b") { backup.post() }  // post->client
                ForEach(all) { each in each.post() }  // post->client
                ForEach($all) { $each in TextField("", text: $each.name) }  // name=>client
                Text("c").padding().font(.brandTitle).cardStyle()  // padding->external brandTitle=>font cardStyle->card
                    #if os(iOS)
                    .padding()
                    #endif
                    .sheet(item: $chosen) { $0.post() }  // chosen=>chosen post->client
            }
        }
        """,
    )


def test_uikit_bases_combine_and_xctest_are_followed(make_project):
    check_links(
        make_project,
        """
        --- Screen.swift
        import Combine
        import UIKit
        enum Phase { case ready; func log() {} }  // @phase
        enum Decoy { case ready; func log() {} }
        extension UIView { func pin() {} }  // @pin
        extension UIViewController { func pin() {} }  // @controller
        class Screen: UITableViewController {
            @Published var phase = Phase.ready
            @objc func tapped() {}  // @tapped
            override func viewDidLoad() {
                pin()  // pin->controller
                tableView.pin()  // pin->pin
                $phase.dropFirst().sink { $0.log() }  // log->phase
                UIButton().addTarget(self, action: #selector(tapped))  // tapped=>tapped
                XCTAssertEqual(phase, .ready)  // ready=>phase
                #expect(phase == .ready)  // ready=>phase
            }
        }
        """,
    )


def test_an_implied_member_takes_its_type_from_comparisons_sets_and_collections(make_project):
    check_links(
        make_project,
        """
        --- State.swift
        enum State { case done }  // @done
        enum Decoy { case done }
        struct Options: OptionSet { static let done = Options() }  // @option
        struct Item { init(a: Int) {} }
        extension Font { static func size(_ points: CGFloat) {} }  // @size
        func isDone(state: State, options: inout Options, points: Double) -> Bool {
            let copy = state
            options.insert(.done)  // done=>option
            _ = [.done].contains(copy.self)  // done=>done
            Font.size(points)  // size->size
            return state == .done  // done=>done
        }
        """,
    )


SHOP = """
    --- Package.swift
    let package = Package(name: "Shop", targets: [.executableTarget(name: "Shop"), .testTarget(name: "ShopTests")])
    --- Sources/Shop/Cart.swift
    struct Cart {
        var owner: String?
        func add(_ item: Int, to list: Int) {}
        func add(named item: Int) {}
        func greet() { if let owner { print(owner) } }
    }
    --- Sources/Shop/Main.swift
    import SwiftUI
    @main
    struct ShopApp: App {
        var body: some Scene { WindowGroup { Button("a") { Cart(owner: "b").add(1, to: 2) } } }
    }
    --- Tests/ShopTests/CartTests.swift
    @testable import Shop
    @Test func adds() { Cart().add(named: 1) }
"""


def test_a_question_names_an_overload_by_its_labels(make_project):
    answer = make_project(SHOP).cli("callers", "Cart.add(_:to:)")
    assert "ShopApp.body" in answer
    assert "CartTests" not in answer


def test_map_lists_the_main_type(make_project):
    assert "- Sources/Shop/Main.swift: SwiftUI application" in make_project(SHOP).cli("map")


def test_renaming_a_field_follows_labels_and_keeps_an_unwrapped_local(make_project):
    project = make_project(SHOP)
    project.cli("rename", "Cart.owner", "buyer", "--write")
    assert "if let owner = buyer { print(owner) }" in (project.root / "Sources/Shop/Cart.swift").read_text()
    assert 'Cart(buyer: "b")' in (project.root / "Sources/Shop/Main.swift").read_text()


def test_a_changed_label_breaks_its_calls_and_names_the_tests_to_run(make_project):
    project = make_project(SHOP, git=True)
    cart = project.root / "Sources/Shop/Cart.swift"
    cart.write_text(cart.read_text().replace("named item", "called item"))
    broken = project.run("check").stdout
    assert "has no parameter `named`" in broken
    assert "Tests/ShopTests/CartTests.swift:2" in broken
    assert "Main.swift" not in broken
    assert "swift test --filter CartTests" in project.cli("changes")


def test_syntax_that_the_grammar_misreads_costs_at_most_its_line(make_project):
    check_links(
        make_project,
        """
        --- Scanner.swift
        struct Scanner {}
        extension Scanner {
            func digits() -> String? {
                return scan {
                    if case "0" ... "9" = $0 {
                        return true
                    }
                    return false
                }
            }
            func opens() -> Bool { has("/*") }
            func wait() async {
                nonisolated(unsafe) var count = 0
                if await isDone() {
                    finish()  // finish->finish
                }
            }
            func finish() {}  // @finish
        }
        func\u00a0use(scanner: Scanner) { scanner.finish() }  // finish->finish
        """,
    )
