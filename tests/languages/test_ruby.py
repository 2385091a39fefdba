from marks import check_links


def test_constants_are_found_lexically_and_classes_reopen(make_project):
    check_links(
        make_project,
        """
        --- a.rb
        class Ticket
          def self.issue; end
        end
        module Rail
          class Ticket # @ticket
            def self.issue; end # @issue
            def punch; end
          end
        end
        --- b.rb
        class Rail::Ticket
          def fold; end # @fold
        end
        --- c.rb
        module Rail
          class Guard
            def check
              Ticket.issue # issue->issue
              Ticket.new.fold # new->ticket fold->fold
              String.new # new->external
            end
          end
        end
    """,
    )


def test_mixins_singletons_and_super(make_project):
    check_links(
        make_project,
        """
        --- a.rb
        module Early
          def run; end # @early
        end
        module Late
          def walk; end # @late
          def run; end
        end
        module Finder
          def find; end # @find
        end
        class Base
          def walk; end
          def rest; end # @base
        end
        class Runner < Base
          prepend Early
          include Late
          extend Finder
          class << self
            def walk; end # @singleton
          end
          def self.start
            walk # walk->singleton
            find # find->find
          end
          def run; end
          def rest
            walk # walk->late
            run # run->early
            super # rest->base
            puts 1 # puts->external
          end
        end
    """,
    )


def test_instance_variables_readers_and_blocks_carry_types(make_project):
    check_links(
        make_project,
        """
        --- pets.rb
        class Cat
          def speak; end # @cat
          alias purr speak
        end
        class Dog
          def speak; end # @dog
        end
        --- home.rb
        class Home
          attr_reader :cat # @reader
          def initialize(guest)
            @cat = Cat.new
            @guest = guest
            @dogs = []
            @dogs << Dog.new
          end
          def each_dog
            @dogs.each { |dog| yield dog }
          end
          def run(pet)
            cat.speak # cat->reader speak->cat
            cat.purr # purr->cat
            @guest.speak # speak->dog
            @dogs.map(&:speak) # speak->dog
            each_dog { |one| one.speak } # speak->dog
            pet.speak if pet.is_a?(Cat) # speak->cat
            pet.speak # speak->unknown
          end
        end
        Home.new(Dog.new)
    """,
    )


def test_hierarchy_references_and_cycles(make_project):
    project = make_project("""
        --- a.rb
        require_relative "b"
        class Pet
          def speak; end
          def greet = speak
        end
        --- b.rb
        require_relative "a"
        class Cat < Pet
          def speak; end
        end
    """)
    assert [row.name for row in project.api.implementers("Pet").results] == ["Cat"]
    assert [row.name for row in project.api.supertypes("Cat").results] == ["Pet"]
    assert [row.name for row in project.api.impact("Cat.speak").results] == ["Pet.greet"]
    assert [(row.path, row.line) for row in project.api.refs("Pet").results] == [("b.rb", 2)]
    assert [cycle.files for cycle in project.api.cycles().results] == [["a.rb", "b.rb"]]


def test_classes_made_by_calls_and_blocks_with_another_self(make_project):
    check_links(
        make_project,
        """
        --- lib/shapes.rb
        module Shapes
          Point = Struct.new(:x) do # @x
            def area; x; end # @point x->x
          end
          class Box
            def self.[](size) = new
            def area; end # @box
            def run
              Point.new(1).area # area->point
              Point.new(1).instance_eval { area } # area->point
              Box[2].area # area->box
            end
          end
        end
        --- spec/box_spec.rb
        RSpec.describe Shapes::Box do
          let(:corner) { Shapes::Point.new(0) }
          it "has an area" do
            described_class.new.area # area->box
            subject.area # area->box
            corner.area # area->point
          end
        end
    """,
    )


def test_methods_defined_in_blocks_stay_in_them(make_project):
    check_links(
        make_project,
        """
        --- lib/app.rb
        class App
          def call; end # @call
          def run
            Class.new { def call; end }
            def body.call; end
            call # call->call
          end
        end
        class Other; def call; end; end
        --- spec/first_spec.rb
        describe "first" do
          before { @app = App.new }
          it "runs" do
            env = env(1) # env->first
            @app.call # call->call
          end
          def env(size); end # @first
        end
        describe "second" do
          def env(size); end # @second
          it("runs") { env(2) } # env->second
        end
    """,
    )


def test_active_record_queries_scopes_and_associations_give_models(make_project):
    check_links(
        make_project,
        """
        --- app/models.rb
        class ApplicationRecord < ActiveRecord::Base; end
        class Story < ApplicationRecord
          belongs_to :author, class_name: "User"
          belongs_to :subject, polymorphic: true
          scope :recent, -> { order(:at) } # @recent
          def self.hottest; end # @hottest
          def hide; end # @story
        end
        class User < ApplicationRecord
          has_many :stories
          has_many :liked, through: :likes, source: :story
          def hide; end # @user
        end
        --- app/run.rb
        Story.find(1).hide # hide->story find->external
        Story.where(a: 1).recent.first.author.hide # hide->user recent->recent
        User.last.stories.hottest # hottest->hottest
        User.last.stories.recent.each { |one| one.hide } # hide->story
        User.last.liked.map(&:hide) # hide->story
        User.find_each { |one| one.hide } # hide->user
        Story.last.subject.hide # hide->unknown
        Story.friendly_find(1).hide # hide->unknown
        --- spec/story_spec.rb
        describe "stories" do
          let(:written) { create(:story) }
          it("hides") { written.hide } # hide->story
        end
    """,
    )


def test_symbols_that_name_a_method_call_it(make_project):
    check_links(
        make_project,
        """
        --- a.rb
        class Clock
          def tick; end # @tick
        end
        class Other; def tick; end; def wind; end; def late?; end; end
        class Tower < Library::Base
          before_save :wind, if: :late? # wind->wind late?->late
          delegate :tick, to: :clock, prefix: true # @prefixed tick->tick clock->clock
          def_delegator :@spare, :tick, :tock # @tock tick->tick
          def clock = @spare = Clock.new # @clock
          def wind; end # @wind
          def late?; end # @late
          def run
            send(:clock).tick # clock->clock tick->tick
            clock.try(:tick) # tick->tick
            [1].each(&method(:wind)) # wind->wind
            clock_tick; tock # clock_tick->prefixed tock->tock
          end
        end
        class BellJob < Library::Job
          def perform; end # @perform
        end
        class BellMailer < Library::Mailer
          def rung; end # @rung
        end
        BellJob.perform_later # perform_later->perform
        BellJob.set(wait: 1).perform_later # perform_later->perform
        BellMailer.rung # rung->rung
        BellMailer.with(to: 1).rung # rung->rung
    """,
    )


def test_classes_gain_methods_from_outside_their_bodies(make_project):
    check_links(
        make_project,
        """
        --- a.rb
        class Cat
          def speak; end # @speak
        end
        class Other; def purr; end; def breed; end; def nap; end; def second; end; end
        --- b.rb
        module Purring
          def purr; end # @purr
          def speak; end
        end
        module Breeding
          def breed; end # @breed
        end
        Cat.prepend(Purring)
        Cat.send(:extend, Breeding)
        Cat.class_eval do
          def nap; speak; end # @nap speak->speak
        end
        class Array
          def second; end # @second
        end
        --- c.rb
        Cat.new.purr # purr->purr
        Cat.breed # breed->breed
        Cat.new.nap # nap->nap
        [Cat.new].second # second->second
        [Cat.new].first.speak # speak->speak
        Array.new # new->external
    """,
    )


def test_specs_and_scripts_reach_the_modules_that_they_include(make_project):
    project = check_links(
        make_project,
        """
        --- lib/zoo.rb
        module Zoo
          class Cat; end # @cat
        end
        module Feeding
          def feed; end # @feed
        end
        module Washing
          def wash; end
          def wash_all; end # @wash
        end
        --- spec/helper.rb
        include Zoo
        --- spec/cat_spec.rb
        describe "cats" do
          include Feeding
          attr_reader :bowl # @bowl
          define_method(:fill) { } # @fill
          it "eats" do
            Cat.new # new->cat
            feed; bowl; fill # feed->feed bowl->bowl fill->fill
            wash_all; wash # wash_all->wash wash->unknown
            expect(1) # expect->external
          end
        end
    """,
    )
    assert project.api.implementers("Zoo").results == []


def test_containers_hold_what_is_put_into_them(make_project):
    check_links(
        make_project,
        """
        --- a.rb
        class Cat
          def speak; end # @cat
        end
        class Dog; def speak; end; end
        class Home
          def add(name) = (@named[name] ||= Cat.new)
          def run(pet)
            @named["Tom"].speak # speak->cat
            cats = []
            3.times { cats << Cat.new }
            cats.last.speak # speak->cat
            cats.each_slice(2).first.first.speak # speak->unknown
            next_pet unless pet.is_a?(Dog)
            pet.speak # speak->unknown
            unless pet.is_a?(Cat)
              return
            end
            pet.speak # speak->cat
          end
        end
    """,
    )


def test_a_mixin_s_call_goes_to_its_real_includer_not_to_a_test_s(make_project):
    check_links(
        make_project,
        """
        --- lib/request.rb
        module Helpers
          def host = header("host") # header->header
        end
        class Request
          include Helpers
          def header(name); end # @header
        end
        class Response; def header(name); end; end
        --- test/request_test.rb
        class FakeRequest
          include Helpers
          def header(name); end
        end
    """,
    )


def test_the_methods_called_on_one_name_in_a_file_tell_its_class(make_project):
    check_links(make_project, """
        --- element.rb
        class Element
          attr_reader :tag  # @tag
          attr_reader :kids, :style
        end
        class Option
          attr_reader :tag, :help
        end
        --- html.rb
        class Html
          def convert_p(el) = el.tag  # tag->tag
          def convert_ul(el) = el.kids
          def convert_a(link) = link.tag  # tag->unknown
          def convert_img(image) = image.tag  # tag->unknown
          def measure(image) = [image.kids, image.pixels]
          def keys = [Site.secrets.shop.tag, Site.secrets.shop.kids]  # tag->external
        end
    """)


def test_a_loop_over_words_declares_a_method_for_each(make_project):
    check_links(make_project, """
        --- post.rb
        class Post
          STATES = %w[draft live].freeze
          STATES.each do |state|
            define_method("is_#{state}_now") { true }  # @state
          end
          %i[title body].each { |name| attr_reader name }  # @reader
          %w[color].each do |name|
            name = name.upcase
            attr_reader name
          end
          %w[width].each { |name| others.each { |name| attr_reader name } }
        end
        post = Post.new
        post.is_draft_now  # is_draft_now->state
        post.is_live_now  # is_live_now->state
        post.body  # body->reader
        post.color  # color->unknown
        post.width  # width->unknown
    """)


DELEGATING = """
    --- shop.rb
    class Items
      def total; end
      def weight; end
    end
    module Shop
      def_single_delegators :items, :total, :weight
      def self.items = Items.new
    end
    Shop.total
"""


def test_each_delegator_calls_only_its_own_method(make_project):
    project = make_project(DELEGATING)
    assert project.text("callers", "Items.total").splitlines()[2].startswith("  6 Shop.total:")
    assert project.text("callers", "Items.weight").splitlines()[2].startswith("  6 Shop.weight:")
    assert [row.line for row in project.api.callers("Shop.total").results] == [9]
    assert project.text("outline", "Shop").count("def_single_delegators") == 1


def test_a_memory_of_a_delegator_is_about_the_whole_call(make_project):
    project = make_project(DELEGATING)
    project.api.remember("Totals include tax.", about="Shop.total")
    assert "changed" not in project.text("recall", "tax")
    project.write({"shop.rb": (project.root / "shop.rb").read_text().replace(":items,", ":basket,")})
    assert "changed" in project.text("recall", "tax")


def test_a_name_alone_does_not_choose_a_delegator(make_project):
    project = make_project("""
        --- issue.rb
        class Issue
          delegate :private_notes, to: :journal
        end
        def of_journal(journal) = journal.private_notes
        def of_issue(issue) = issue.private_notes
    """)
    answer = project.api.callers("Issue.private_notes")
    assert [row.line for row in answer.results] == [5]
    assert [row.line for row in answer.guesses] == [2, 4]  # the journal has no known type in either
