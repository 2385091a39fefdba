from marks import check_links


def test_rspec_and_factory_bot_tell_the_classes_of_a_spec(make_project):
    check_links(
        make_project,
        """
        --- shop.rb
        module Shop
          class Cart
            def total; end # @cart
          end
        end
        class LineItem
          def total; end # @item
        end
        --- spec/cart_spec.rb
        module Shop
          describe Cart do
            it "sums" do
              described_class.new.total # total->cart
              subject.total # total->cart
              item.total # total->item
            end
            let(:item) { create(:line_item) }
            context "of one item" do
              subject { FactoryBot.build(:line_item) }
              it { subject.total } # total->item
            end
          end
        end
        --- spec/item_spec.rb
        describe LineItem do
          let(:made) { create(:line_item) }
          it { made.total } # total->item
          it { build_stubbed(:line_item).total } # total->item
        end
    """,
    )
